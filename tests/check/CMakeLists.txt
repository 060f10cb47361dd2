metamorph_add_test(check_test LABEL check
                   SOURCES numeric_types_test.cc output_types_test.cc search_test.cc seeds_test.cc shared_data_test.cc
                           options_test.cc per_run_test.cc statistical_test.cc user_types_test.cc
                           api_test.cc)
# These hold hundreds of small instantiations, which optimising would only make slow to compile.
target_compile_options(check_test PRIVATE -O0)

metamorph_add_subdirectories()
