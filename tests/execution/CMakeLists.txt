metamorph_add_test(threads_test LABEL execution SOURCES serialization_test.cc threads_test.cc)
target_compile_options(threads_test PRIVATE -O0)

metamorph_add_test(processes_test LABEL execution SOURCES processes_test.cc)
target_compile_options(processes_test PRIVATE -O0)

metamorph_add_test(time_budget_test LABEL execution SOURCES time_budget_test.cc)
target_compile_options(time_budget_test PRIVATE -O0)
