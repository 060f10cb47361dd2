add_executable(recorded_suite recorded_suite.cc)
metamorph_own_code(recorded_suite)
target_include_directories(recorded_suite PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(recorded_suite PRIVATE metamorph::metamorph GTest::gtest_main)

metamorph_add_test(report_test LABEL report
                   SOURCES discovery_section_test.cc mutation_section_test.cc page_test.cc recording_test.cc
                   LINK metamorph_report)
target_compile_definitions(report_test PRIVATE
    CI_MANUAL="${PROJECT_SOURCE_DIR}/docs/ci.md"
    CMAKE_GENERATOR="${CMAKE_GENERATOR}"
    CMAKE_PROGRAM="${CMAKE_COMMAND}"
    CTEST_PROGRAM="${CMAKE_CTEST_COMMAND}"
    FORMAT_1_DIRECTORY="${PROJECT_SOURCE_DIR}/tests/record/data/format_1"
    MUTATION_FIXTURE_DIRECTORY="${PROJECT_SOURCE_DIR}/tests/cli/mutate/data/release_0_1/fare"
    RECORDED_SUITE="$<TARGET_FILE:recorded_suite>")
add_dependencies(report_test recorded_suite)
target_compile_options(report_test PRIVATE -O0)
