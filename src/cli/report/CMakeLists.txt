# The HTML page and the Markdown summary. Only the program links these.
add_library(metamorph_report STATIC EXCLUDE_FROM_ALL
  chart.cc
  check_figures.cc
  ctest_results.cc
  dependence_figures.cc discovery_section.cc
  search_figure.cc
  html.cc
  html_page.cc
  markdown_summary.cc
  mutation_analysis.cc
  mutation_section.cc
  report.cc
  report_data.cc
  report_text.cc
  run_selection.cc
  study_section.cc
  test_entries.cc
)
metamorph_own_code(metamorph_report)
target_link_libraries(metamorph_report PUBLIC metamorph::core
                      PRIVATE metamorph_boost nlohmann_json::nlohmann_json)
target_include_directories(metamorph_report PRIVATE ${PROJECT_SOURCE_DIR}/src
                           ${PROJECT_BINARY_DIR}/src)

file(READ page.css style)
file(READ page.js script)
configure_file(assets.h.in assets.h @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css page.js)
