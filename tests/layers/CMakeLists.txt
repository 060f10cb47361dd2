metamorph_add_test(layers_test LABEL layers SOURCES layers_test.cc)
target_compile_options(layers_test PRIVATE -O0)
target_compile_definitions(layers_test PRIVATE PROJECT_DIRECTORY="${PROJECT_SOURCE_DIR}")
