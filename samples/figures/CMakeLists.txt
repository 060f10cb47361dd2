# The data for the figures of the course, which ./run figures draws.
if(TARGET glycemic_control AND TARGET classifier AND TARGET plants)
  add_executable(write_figure_data EXCLUDE_FROM_ALL write_figure_data.cc)
  metamorph_own_code(write_figure_data)
  target_include_directories(write_figure_data PRIVATE ..)
  target_link_libraries(write_figure_data PRIVATE delivery samplers emergency_department gillespie bakery
                        glycemic_control classifier plants simpson nlohmann_json::nlohmann_json)
endif()
