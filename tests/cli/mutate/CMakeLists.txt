_metamorph_check_mutation_support(error_message)
if(error_message)
  message(STATUS "Skipping the tests of mutation analysis. ${error_message}")
  return()
endif()

metamorph_add_test(mutate_test LABEL mutate SOURCES inputs_test.cc metrics_test.cc
                   LINK metamorph_mutate)

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
foreach(case Statuses EdgeCases PullRequest WithoutClang)
  add_test(NAME MutationTarget.${case}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/targets_test.py ${case})
  set_tests_properties(MutationTarget.${case} PROPERTIES LABELS "mutate;toolchain" ENVIRONMENT
                       "METAMORPH_BUILD=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER}")
endforeach()

metamorph_add_subdirectories()
