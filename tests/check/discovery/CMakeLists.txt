metamorph_add_test(discovery_test LABEL check SOURCES discovery_test.cc emitted_test.cc)
target_compile_definitions(discovery_test PRIVATE GOLDEN_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/golden")
target_compile_options(discovery_test PRIVATE -O0)
