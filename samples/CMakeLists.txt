# add_exercises(<label> [PLANTED_BUG] LINK <libraries...>)
# Builds a lesson's exercises_test.cc as <label>_exercises. Students edit it, so ctest does not run
# its exercises. With PLANTED_BUG, ctest checks that the suite FindTheBug fails, and skips that check
# once the bug is fixed.
function(add_exercises label)
  cmake_parse_arguments(PARSE_ARGV 1 arg PLANTED_BUG "" LINK)
  add_executable(${label}_exercises exercises_test.cc)
  metamorph_own_code(${label}_exercises)
  target_link_libraries(${label}_exercises PRIVATE ${arg_LINK} metamorph::metamorph GTest::gtest_main)
  if(arg_PLANTED_BUG)
    add_test(NAME PlantedBugIsDetected.${label} COMMAND ${label}_exercises --gtest_filter=FindTheBug.*)
    # The expected failure must not appear in the report.
    set_tests_properties(PlantedBugIsDetected.${label} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 0
                         PASS_REGULAR_EXPRESSION "\n 1 FAILED TEST"
                         ENVIRONMENT_MODIFICATION METAMORPH_REPORT_DIR=unset:)
  endif()
endfunction()

metamorph_add_subdirectories()
