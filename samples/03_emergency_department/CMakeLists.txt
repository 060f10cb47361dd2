add_library(emergency_department STATIC
            arrivals.cc department.cc engine.cc model.cc print.cc scenarios.cc timing.cc)
metamorph_own_code(emergency_department)
target_include_directories(emergency_department PUBLIC .)
target_link_libraries(emergency_department PUBLIC metamorph::metamorph PRIVATE Boost::headers)

metamorph_add_suite(emergency_department_test LABEL emergency_department
                    SOURCES department_test.cc engine_test.cc timing_test.cc
                    LINK emergency_department)
add_exercises(emergency_department PLANTED_BUG LINK emergency_department)
metamorph_add_suite(emergency_department_reference_test LABEL emergency_department
                    SOURCES reference_test.cc LINK emergency_department)
metamorph_add_mutation_target(emergency_department_mutants TEST emergency_department_test
                              MUTATE arrivals.cc engine.cc timing.cc
                              FILTER "-SeededFaults.*:Unsound.*")

find_package(CLI11 CONFIG QUIET)
if(NOT CLI11_FOUND)
  message(STATUS "Skipping the program simulate_department: CLI11 was not found")
  return()
endif()
add_executable(simulate_department main.cc)
metamorph_own_code(simulate_department)
target_link_libraries(simulate_department PRIVATE emergency_department CLI11::CLI11)

function(test_department_program name expected)
  add_test(NAME SimulateDepartment.${name} COMMAND simulate_department ${ARGN})
  set_tests_properties(SimulateDepartment.${name} PROPERTIES
                       LABELS emergency_department PASS_REGULAR_EXPRESSION "${expected}")
endfunction()
test_department_program(WritesStays "departure,stay\n1,1,2,159,157\n")
test_department_program(WritesASummary "mean_stay,220.2\n" --nurses 2 --table summary)
test_department_program(WritesTheTrace "\n291,4,starts,MDDischarge,doctor\n" --nurses 2 --table trace)
test_department_program(DrawsArrivals "\n50,2,[^\n]*\n$" --patients 50 --acuity-mix 0,1 --spread 0.5)
test_department_program(RejectsZeroBeds "^error: resource 'bed' has 0 units" --beds 0)
test_department_program(WarnsAgainstClinicalUse "not for clinical use" --help)
