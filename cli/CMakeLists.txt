file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weir ${sources})
set_target_properties(weir PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(weir PRIVATE WEIR_VERSION="${PROJECT_VERSION}")
target_link_libraries(weir PRIVATE weir_labs weir_views weir_host CLI11::CLI11 spdlog::spdlog)
# `weir test` loads users' tests into this program, where they find the harness.
target_link_options(weir PRIVATE LINKER:--undefined=_ZN4weir7HarnessD1Ev
  "LINKER:--export-dynamic-symbol=_ZN4weir7Harness*" "LINKER:--export-dynamic-symbol=_ZNK4weir7Harness*")
