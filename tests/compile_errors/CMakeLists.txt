# Each block of mistakes.cc must not compile, and must give its sentence as the only error.
file(STRINGS mistakes.cc blocks REGEX "^#(el)?if defined\\(")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS mistakes.cc)
foreach(block IN LISTS blocks)
  string(REGEX MATCH "defined\\(([A-Z_]+)\\) +// (.*)" found "${block}")
  add_test(NAME CompileError.${CMAKE_MATCH_1}
           COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DROOT=${PROJECT_SOURCE_DIR}
                   -DMISTAKE=${CMAKE_MATCH_1} "-DSENTENCE=${CMAKE_MATCH_2}"
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_error.cmake)
  set_tests_properties(CompileError.${CMAKE_MATCH_1} PROPERTIES LABELS toolchain)
endforeach()

# With no mistake chosen it compiles, which shows that the errors are the mistakes' own.
add_library(no_mistake OBJECT mistakes.cc)
metamorph_own_code(no_mistake)
target_link_libraries(no_mistake PRIVATE metamorph::metamorph)
