# Checks that the two analyses under REPORTS show the pattern that Hook and Kelly found.
foreach(set random designed)
  file(READ ${REPORTS}/simpson_${set}_mutants/sensitivity.json report)
  string(JSON ${set}_revealed GET "${report}" revealed)
  string(JSON ${set}_silent GET "${report}" classes silent)
  string(JSON ${set}_needed LENGTH "${report}" revealing)
  message(STATUS "${set}: revealed ${${set}_revealed}, by ${${set}_needed} tests; "
                 "${${set}_silent} silent")
endforeach()

if(NOT designed_revealed GREATER random_revealed OR NOT designed_silent LESS random_silent)
  message(FATAL_ERROR "68 designed tests should reveal more than 200 random ones")
endif()
if(designed_needed GREATER 5)
  message(FATAL_ERROR "At most five designed tests should reveal as much as all 68")
endif()
