metamorph_add_test(format_test LABEL format SOURCES error_text_test.cc)
target_compile_definitions(format_test PRIVATE GOLDEN_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/golden")
