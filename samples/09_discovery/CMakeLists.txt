add_library(bakery STATIC bakery.cc)
metamorph_own_code(bakery)
target_link_libraries(bakery PUBLIC metamorph::metamorph)

metamorph_add_suite(discovery_lesson_test LABEL discovery SOURCES discovery_test.cc reviewed_test.cc
                    LINK bakery)
# Optimising the 20 assertions would take longer than it saves.
target_compile_options(discovery_lesson_test PRIVATE -O0)
add_exercises(discovery PLANTED_BUG LINK bakery)
metamorph_add_mutation_target(discovery_mutants TEST discovery_lesson_test MUTATE bakery.cc
                              FILTER "SimulateDayRelations.*")
