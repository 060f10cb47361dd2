add_library(gillespie STATIC exact_results.cc simulator.cc)
metamorph_own_code(gillespie)
target_link_libraries(gillespie PUBLIC metamorph::metamorph Boost::headers)

metamorph_add_suite(gillespie_test LABEL gillespie SOURCES gillespie_test.cc reference_test.cc
                    LINK gillespie)
add_exercises(gillespie PLANTED_BUG LINK gillespie)
