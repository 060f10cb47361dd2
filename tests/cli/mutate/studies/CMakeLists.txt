# Murphy et al.'s experiment, which ./run mutants builds and scores.
if(NOT TARGET emergency_department_test OR NOT TARGET glycemic_control_test)
  return()
endif()

add_executable(murphy_probes EXCLUDE_FROM_ALL probes.cc)
metamorph_own_code(murphy_probes)
target_include_directories(murphy_probes PRIVATE ${PROJECT_SOURCE_DIR}/samples)
target_link_libraries(murphy_probes PRIVATE emergency_department glycemic_control GTest::gtest_main)

function(study part probe suite relations)
  set(sources ${ARGN})
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/samples/)
  metamorph_add_mutation_target(murphy_${part}_probe TEST murphy_probes MUTATE ${sources}
                                FILTER Probe.${probe})
  metamorph_add_mutation_target(murphy_${part}_all TEST ${suite} MUTATE ${sources}
                                FILTER ${relations})
  if(suite STREQUAL glycemic_control_test)
    metamorph_add_mutation_target(murphy_${part}_three TEST ${suite} MUTATE ${sources}
                                  FILTER PapersThree.*)
  endif()
endfunction()

set(relations "-SeededFaults.*:Unsound.*")
study(timing Timing emergency_department_test ${relations}
      03_emergency_department/timing.cc 03_emergency_department/timing.h)
study(engine Engine emergency_department_test ${relations} 03_emergency_department/engine.cc)
study(patient Patient glycemic_control_test ${relations} 04_glycemic_control/patient.cc)
study(controller Controller glycemic_control_test ${relations} 04_glycemic_control/controller.cc)
