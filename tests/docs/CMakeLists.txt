metamorph_add_test(docs_test LABEL docs SOURCES cookbook_test.cc distributions_test.cc follow_ups_test.cc readme_test.cc
                   search_test.cc relations_test.cc snippets_test.cc)
target_compile_definitions(docs_test PRIVATE PROJECT_DIRECTORY="${PROJECT_SOURCE_DIR}")
target_compile_options(docs_test PRIVATE -O0)
