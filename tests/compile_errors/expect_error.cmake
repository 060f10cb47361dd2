execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${COMPILER} -std=c++20 -fsyntax-only
                        -I${ROOT}/include -D${MISTAKE} ${CMAKE_CURRENT_LIST_DIR}/mistakes.cc
                ERROR_VARIABLE output)
string(REPLACE ";" "," output "${output}")
string(REGEX MATCHALL "error: [^\n]*" errors "${output}")
list(LENGTH errors count)
string(FIND "${errors}" "${SENTENCE}" at)
if(NOT count EQUAL 1 OR at EQUAL -1)
  message(FATAL_ERROR "Wanted one error that says \"${SENTENCE}\", but got:\n${output}")
endif()
