add_library(delivery STATIC delivery.cc)
metamorph_own_code(delivery)

metamorph_add_suite(first_steps_test LABEL first_steps SOURCES first_steps_test.cc LINK delivery)
add_exercises(first_steps PLANTED_BUG LINK delivery)
metamorph_add_mutation_target(first_steps_mutants TEST first_steps_test MUTATE delivery.cc MATRIX)
