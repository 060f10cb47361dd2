# The core does not depend on GoogleTest, so the program can link it too.
metamorph_add_library(core shell/rng.cc)
target_link_libraries(metamorph_core PRIVATE Threads::Threads $<BUILD_INTERFACE:metamorph_boost>
                      $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# In dependency order. Each layer includes only those before it.
foreach(layer IN ITEMS shell stats inference execution check format record gtest integrations cli)
  add_subdirectory(${layer})
endforeach()
