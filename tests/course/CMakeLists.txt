# `./run release-check course` runs the slower variants.
add_test(NAME Course.FirstLessonNeedsNoOptionalPackageAndNoSolutions
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/first_lesson_test.sh
                 -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DGTest_DIR=${GTest_DIR})
set_tests_properties(Course.FirstLessonNeedsNoOptionalPackageAndNoSolutions PROPERTIES LABELS toolchain)

if(METAMORPH_INSTALL)
  add_test(NAME Course.TutorialWorksAsWritten
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/tutorial_test.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(Course.TutorialWorksAsWritten PROPERTIES LABELS toolchain
                       ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};GTest_DIR=${GTest_DIR}")
endif()
