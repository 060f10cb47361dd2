if(NOT TARGET metamorph::eigen)
  message(STATUS "Skipping the sample glycemic_control: it needs Eigen 3.4 or later")
  return()
endif()

add_library(glycemic_control STATIC
            validation.cc closed_loop.cc controller.cc open_loop.cc patient.cc print.cc
            scenarios.cc solver.cc)
metamorph_own_code(glycemic_control)
target_include_directories(glycemic_control PUBLIC .)
target_link_libraries(glycemic_control PUBLIC metamorph::eigen PRIVATE Boost::headers)

metamorph_add_suite(glycemic_control_test LABEL glycemic_control
                    SOURCES closed_loop_test.cc controller_test.cc patient_test.cc
                    LINK glycemic_control)
add_exercises(glycemic_control PLANTED_BUG LINK glycemic_control)
metamorph_add_suite(glycemic_control_reference_test LABEL glycemic_control
                    SOURCES reference_test.cc LINK glycemic_control)
metamorph_add_mutation_target(glycemic_control_mutants TEST glycemic_control_test
                              MUTATE controller.cc patient.cc FILTER "-SeededFaults.*")

find_package(CLI11 CONFIG QUIET)
if(NOT CLI11_FOUND)
  message(STATUS "Skipping the program simulate_glucose: CLI11 was not found")
  return()
endif()
add_executable(simulate_glucose main.cc)
metamorph_own_code(simulate_glucose)
target_link_libraries(simulate_glucose PRIVATE glycemic_control CLI11::CLI11)

function(test_glucose_program name expected)
  add_test(NAME SimulateGlucose.${name} COMMAND simulate_glucose ${ARGN})
  set_tests_properties(SimulateGlucose.${name} PROPERTIES
                       LABELS glycemic_control PASS_REGULAR_EXPRESSION "${expected}")
endfunction()
test_glucose_program(WritesAnOpenLoop "\n300,2.2391" open-loop --meal 60,50 --bolus 60,4)
test_glucose_program(WritesAClosedLoop "insulin_u\n0,12,216,4,0.2\n" closed-loop)
test_glucose_program(RejectsAPatientWithNoSteadyState "^error: the patient has no steady state" open-loop --egp0 0.004)
test_glucose_program(WarnsAgainstClinicalUse "not for clinical use" --help)
