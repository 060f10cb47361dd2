add_library(simpson STATIC simpson.cc)
metamorph_own_code(simpson)

add_exercises(simpson PLANTED_BUG LINK simpson)
metamorph_add_mutation_target(simpson_exercises_mutants TEST simpson_exercises
                              MUTATE simpson.cc FILTER "Exercise*" MATRIX)

# Its 268 cases are one test to ctest.
add_executable(simpson_study study_test.cc)
metamorph_own_code(simpson_study)
target_link_libraries(simpson_study PRIVATE simpson metamorph::metamorph GTest::gtest_main)
add_test(NAME Simpson.AllStudyCasesAreWithinTheErrorBound COMMAND simpson_study --gtest_brief=1)
set_tests_properties(Simpson.AllStudyCasesAreWithinTheErrorBound PROPERTIES LABELS simpson)

metamorph_add_mutation_target(simpson_random_mutants TEST simpson_study MUTATE simpson.cc
                              FILTER "Random/*")
metamorph_add_mutation_target(simpson_designed_mutants TEST simpson_study MUTATE simpson.cc
                              FILTER "Designed/*")

# Where mutation analysis is available, ctest runs the study too.
get_target_property(random simpson_random_mutants METAMORPH_COMMAND)
get_target_property(designed simpson_designed_mutants METAMORPH_COMMAND)
if(random)
  add_test(NAME Simpson.MutateUnderRandomTests COMMAND ${random})
  add_test(NAME Simpson.MutateUnderDesignedTests COMMAND ${designed})
  add_test(NAME Simpson.AFewDesignedTestsRevealMost
           COMMAND ${CMAKE_COMMAND} -DREPORTS=${CMAKE_BINARY_DIR}/mutation
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/compare_test_sets.cmake)
  set_tests_properties(Simpson.MutateUnderRandomTests Simpson.MutateUnderDesignedTests PROPERTIES
                       LABELS "simpson;toolchain" FIXTURES_SETUP simpson_mutants)
  set_tests_properties(Simpson.AFewDesignedTestsRevealMost PROPERTIES
                       LABELS "simpson;toolchain" FIXTURES_REQUIRED simpson_mutants)
endif()
