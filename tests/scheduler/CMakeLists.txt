weir_test(scheduler weir_host)

# The same tests with everything that threads share built under ThreadSanitizer.
if(NOT WEIR_SANITIZE)
  set(shared_by_threads bound_part engine farm meter ports remote_part supervisor worker_pool
    ../links/endpoint ../links/linked_part ../views/tap ../views/watch)
  list(TRANSFORM shared_by_threads REPLACE ".+" "${PROJECT_SOURCE_DIR}/targets/host/\\0.cpp")
  add_executable(test_scheduler_races property_test.cpp rules_test.cpp interpreter.cpp random_graph.cpp ${shared_by_threads}
    linked_test.cpp ../views/tap_test.cpp
    $<TARGET_PROPERTY:weir_run,SOURCES>)
  target_compile_options(test_scheduler_races PRIVATE -fsanitize=thread -O0 -g1)
  target_link_options(test_scheduler_races PRIVATE -fsanitize=thread)
  target_link_libraries(test_scheduler_races PRIVATE weir_test_support weir_views)
  add_test(NAME scheduler_races COMMAND test_scheduler_races --test-case-exclude=*huge*,*retries*)
  set_tests_properties(scheduler_races PROPERTIES TIMEOUT 900 ENVIRONMENT "WEIR_GRAPHS=100;WEIR_SEED=5000;TSAN_OPTIONS=atexit_sleep_ms=0")
endif()

# Every interleaving of the sleep and wake protocol, and proof that the check can fail.
configure_file(wake.pml wake.pml COPYONLY)
add_test(NAME wake_model COMMAND spin -run wake.pml)
add_test(NAME wake_model_with_a_fault COMMAND spin -DCARELESS -run wake.pml)
set_tests_properties(wake_model PROPERTIES PASS_REGULAR_EXPRESSION "errors: 0" FAIL_REGULAR_EXPRESSION "too small" RESOURCE_LOCK spin)
set_tests_properties(wake_model_with_a_fault PROPERTIES PASS_REGULAR_EXPRESSION "invalid end state \\(at" RESOURCE_LOCK spin)
target_sources(test_scheduler PRIVATE ${PROJECT_SOURCE_DIR}/targets/links/linked_part.cpp)
