# One program for all lessons that can be built here. Nothing outside this directory refers to it.
metamorph_add_suite(solutions_test LABEL solutions
                    SOURCES first_steps_test.cc samplers_test.cc emergency_department_test.cc
                            simpson_test.cc gillespie_test.cc discovery_test.cc
                    LINK delivery samplers emergency_department simpson gillespie bakery)
target_include_directories(solutions_test PRIVATE ..)

function(add_optional_solutions library source)
  if(TARGET ${library})
    target_sources(solutions_test PRIVATE ${source})
    target_link_libraries(solutions_test PRIVATE ${library})
  endif()
endfunction()
add_optional_solutions(glycemic_control glycemic_control_test.cc)
add_optional_solutions(classifier classifier_test.cc)
add_optional_solutions(plants plant_identification_test.cc)
