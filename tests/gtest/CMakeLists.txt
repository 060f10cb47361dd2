# Its tests fail on purpose. replay_test.cc runs it and reads what it prints.
add_executable(failing_tests failing_tests.cc)
metamorph_own_code(failing_tests)
target_link_libraries(failing_tests PRIVATE metamorph::metamorph GTest::gtest_main)

metamorph_add_test(gtest_test LABEL gtest
                   SOURCES macros_test.cc messages_test.cc replay_test.cc)
add_dependencies(gtest_test failing_tests)
target_compile_options(gtest_test PRIVATE -O0)
target_compile_definitions(gtest_test PRIVATE FAILING_TESTS="$<TARGET_FILE:failing_tests>"
                           GOLDEN_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/golden")

# Its tests crash or hang on purpose. crash_report_test.cc runs it and reads what it prints.
add_executable(crashing_tests crashing_tests.cc)
metamorph_own_code(crashing_tests)
target_include_directories(crashing_tests PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(crashing_tests PRIVATE metamorph::metamorph GTest::gtest_main)
target_compile_options(crashing_tests PRIVATE -O0)

metamorph_add_test(crash_report_test LABEL gtest SOURCES crash_report_test.cc)
add_dependencies(crash_report_test crashing_tests)
target_compile_options(crash_report_test PRIVATE -O0)
target_compile_definitions(crash_report_test PRIVATE CRASHING_TESTS="$<TARGET_FILE:crashing_tests>")
