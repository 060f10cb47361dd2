# <name>_discovery writes tests to the file in its argument, and <name>_emitted runs <name>.inc.
function(add_discovery_benchmark name header)
  metamorph_add_benchmark(${name}_discovery SOURCES ${name}_discovery.cc LINK ${ARGN})
  set(emitted_file ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
  if(NOT EXISTS ${emitted_file})
    file(TOUCH ${emitted_file})
  endif()
  metamorph_add_benchmark(${name}_emitted SOURCES emitted_tests.cc LINK GTest::gtest_main ${ARGN})
  target_compile_definitions(${name}_emitted PRIVATE SUBJECT_HEADER="${header}" EMITTED_FILE="${emitted_file}")
  target_compile_options(${name}_emitted PRIVATE -O0)
endfunction()

add_library(discovery_subjects STATIC EXCLUDE_FROM_ALL functions.cc known_subjects.cc)
metamorph_own_code(discovery_subjects)
target_link_libraries(discovery_subjects PUBLIC metamorph::metamorph)

add_discovery_benchmark(functions function_sources.h discovery_subjects)
add_discovery_benchmark(known known_subjects.h discovery_subjects)

foreach(function IN ITEMS Abs Asinh Atan Cos Log1p Log10 Sin Tan)
  metamorph_add_mutation_target(discovered_${function}_mutants TEST functions_emitted MUTATE functions.cc
                                FILTER ${function}Relations.*)
endforeach()

if(TARGET emergency_department AND TARGET glycemic_control)
  include_directories(${PROJECT_SOURCE_DIR}/samples)
  add_discovery_benchmark(simulators simulator_subjects.h emergency_department glycemic_control)
  set(department ${PROJECT_SOURCE_DIR}/samples/03_emergency_department)
  # The same files as in tests/cli/mutate/studies, whose probes decide which mutants are kept.
  metamorph_add_mutation_target(murphy_timing_discovered TEST simulators_emitted
                                MUTATE ${department}/timing.cc ${department}/timing.h
                                FILTER DrawTimeRelations.*:SimulateShiftRelations.*)
  # The statistical tests would take several seconds for each surviving mutant.
  metamorph_add_mutation_target(murphy_engine_discovered TEST simulators_emitted
                                MUTATE ${department}/engine.cc
                                FILTER SimulateShiftRelations.*-*InDistribution)
  metamorph_add_mutation_target(murphy_patient_discovered TEST simulators_emitted
                                MUTATE ${PROJECT_SOURCE_DIR}/samples/04_glycemic_control/patient.cc
                                FILTER SimulateMealRelations.*)
endif()

find_library(METAMORPH_QUANTLIB_LIBRARY QuantLib)
if(METAMORPH_QUANTLIB_LIBRARY)
  add_library(option_subjects STATIC EXCLUDE_FROM_ALL option_subjects.cc)
  metamorph_own_code(option_subjects)
  target_link_libraries(option_subjects PUBLIC metamorph::metamorph ${METAMORPH_QUANTLIB_LIBRARY})
  add_discovery_benchmark(options option_subjects.h option_subjects)
endif()
