metamorph_add_test(record_test LABEL record SOURCES record_test.cc
                   LINK nlohmann_json::nlohmann_json)
target_compile_definitions(record_test PRIVATE
                           FORMAT_1_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/data/format_1")
target_compile_options(record_test PRIVATE -O0)
