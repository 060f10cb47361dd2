# Under unsupported flags, a public header must give one error that names the flag to use.
#   cmake -DCOMPILER=<path> -DROOT=<source directory> -DINCLUDE_DIRS=<list> -P requirements_test.cmake
list(TRANSFORM INCLUDE_DIRS PREPEND -I)

function(expect_one_error header flags expected_text)
  execute_process(COMMAND ${COMPILER} -I${ROOT}/include ${INCLUDE_DIRS} ${flags} -fsyntax-only -x c++
                          ${ROOT}/include/metamorph/${header}
                  ERROR_VARIABLE output)
  string(REGEX MATCHALL "error: " errors "${output}")
  list(LENGTH errors error_count)
  if(NOT error_count EQUAL 1 OR NOT output MATCHES "${expected_text}")
    message(FATAL_ERROR "${header} with ${flags} gives ${error_count} errors:\n${output}")
  endif()
endfunction()

file(GLOB headers RELATIVE ${ROOT}/include/metamorph ${ROOT}/include/metamorph/*.h)
# The first two compile as C++17, and the others need the headers of optional components.
list(REMOVE_ITEM headers estimate.h traits.h eigen.h opencv.h rapidcheck.h)
foreach(header IN LISTS headers)
  expect_one_error(${header} -std=c++17 "metamorph requires C\\+\\+20")
endforeach()
expect_one_error(metamorph.h "-std=c++20;-fno-exceptions" "metamorph requires exceptions")
