
weir_library(weir_toolchain OPTIMIZE -O0 SOURCES toolchain/*.cpp LINK weir_graphs weir_primitives Threads::Threads ${CMAKE_DL_LIBS})
list(JOIN WEIR_ARITHMETIC_FLAGS " " arithmetic_flags)
list(JOIN WEIR_PROCESSOR_FLAGS " " processor_flags)
set_property(SOURCE toolchain/compiler.cpp PROPERTY COMPILE_DEFINITIONS
  WEIR_VERSION="${PROJECT_VERSION}" WEIR_ARITHMETIC_FLAGS="${arithmetic_flags}" WEIR_PROCESSOR_FLAGS="${processor_flags}")

# The rest of links/ is compiled only into parts, and deploy/mpi/ by the cluster's own compiler.
weir_library(weir_links OPTIMIZE -O2 SOURCES links/checksum.cpp links/endpoint.cpp links/ledger.cpp
  LINK weir_plan)

weir_library(weir_host OPTIMIZE -O1 SOURCES host/*.cpp build/*.cpp codegen/*.cpp LINK weir_toolchain weir_links weir_plan weir_primitives weir_tasks nlohmann_json::nlohmann_json Threads::Threads)
target_include_directories(weir_host PUBLIC host/include)
set_property(SOURCE host/resources.cpp PROPERTY COMPILE_DEFINITIONS WEIR_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
set_property(SOURCE build/project.cpp build/recipe.cpp PROPERTY COMPILE_DEFINITIONS WEIR_HIGHWAY_FOLDER="${HIGHWAY_INCLUDE_DIR}")
set_property(SOURCE host/steering/helm.cpp host/ports.cpp host/stepper.cpp host/straight_pass.cpp PROPERTY COMPILE_OPTIONS -O2)
file(GLOB deploy CONFIGURE_DEPENDS deploy/*.cpp)
target_sources(weir_host PRIVATE ${deploy})
# These only write text and start compilers.
file(GLOB plumbing CONFIGURE_DEPENDS build/*.cpp codegen/*.cpp host/authoring/*.cpp)
set_property(SOURCE ${plumbing} ${deploy} PROPERTY COMPILE_OPTIONS -O0)

# The host describes these boxes to the planner, and tests them.
weir_library(weir_board OPTIMIZE -O0 SOURCES board/files.cpp board/alone.cpp linux/platform.cpp LINK weir_run)
target_link_libraries(weir_host PUBLIC weir_board)

weir_library(weir_views OPTIMIZE -O0 SOURCES views/*.cpp LINK weir_host)
# These run on the graph's threads, or touch each sample that a page shows.
set_property(SOURCE views/watch.cpp views/tap.cpp PROPERTY COMPILE_OPTIONS -O1)
