metamorph_add_test(stats_test LABEL stats
                   SOURCES edge_cases_test.cc reference_test.cc relations_test.cc
                   LINK nlohmann_json::nlohmann_json)
target_compile_definitions(stats_test PRIVATE
                           REFERENCE_JSON="${CMAKE_CURRENT_SOURCE_DIR}/reference.json")
