# The other installation methods take longer, and are tested by `./run release-check`.
if(METAMORPH_INSTALL AND TARGET metamorph_program)
  add_test(NAME Packaging.ARelocatedPrefixBuildsAUsersProject
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/try.sh prefix ${PROJECT_BINARY_DIR}
                   -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                   -DGTest_DIR=${GTest_DIR})
  set_tests_properties(Packaging.ARelocatedPrefixBuildsAUsersProject PROPERTIES LABELS toolchain)
endif()

add_test(NAME Packaging.EmbeddingUsesTheProjectsTargetsAndBuildsOnlyWhatItLinks
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/embedding_test.sh
                 -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DGTest_DIR=${GTest_DIR})
set_tests_properties(Packaging.EmbeddingUsesTheProjectsTargetsAndBuildsOnlyWhatItLinks PROPERTIES
                     LABELS toolchain)

add_test(NAME Packaging.UnsupportedFlagsGiveOneError
         COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DROOT=${PROJECT_SOURCE_DIR}
                 "-DINCLUDE_DIRS=$<TARGET_PROPERTY:GTest::gtest,INTERFACE_INCLUDE_DIRECTORIES>"
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/requirements_test.cmake)
set_tests_properties(Packaging.UnsupportedFlagsGiveOneError PROPERTIES LABELS toolchain)
