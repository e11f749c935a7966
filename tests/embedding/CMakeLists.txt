weir_test(embedding weir_host)
weir_script_test(changes changes_test.py)
weir_script_test(timing timing_test.py)

add_executable(example_blocks ${PROJECT_SOURCE_DIR}/docs/examples/embedding/blocks.cpp)
target_link_libraries(example_blocks PRIVATE weir::weir)
add_test(NAME embedding_example COMMAND example_blocks)
set_tests_properties(embedding_example PROPERTIES PASS_REGULAR_EXPRESSION "^5 10 1 1 ")
