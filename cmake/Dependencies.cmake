# The dependencies of the core. Optional components find their own.
# A target that an embedding project has already defined takes precedence over an installed package.

if(NOT TARGET GTest::gtest)
  find_package(GTest 1.12 CONFIG REQUIRED GLOBAL)
endif()
if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json 3.9 CONFIG REQUIRED)
endif()
find_package(Threads REQUIRED)
# Request no version: Eigen's own check accepts 3.4 or 5, but no request accepts both.
if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 CONFIG REQUIRED GLOBAL)
endif()
if(NOT TARGET nanoflann::nanoflann)
  find_package(nanoflann CONFIG REQUIRED)
endif()

# Boost's own CMake build gives each library a target with a separate include directory.
set(boost_targets Boost::algorithm Boost::core Boost::locale Boost::math Boost::property_tree Boost::random
    Boost::sort)
foreach(target IN LISTS boost_targets)
  if(NOT TARGET ${target})
    set(boost_targets Boost::headers)
  endif()
endforeach()
if(boost_targets STREQUAL "Boost::headers" AND NOT TARGET Boost::headers)
  find_package(Boost 1.74 CONFIG REQUIRED)
endif()
add_library(metamorph_boost INTERFACE)
target_link_libraries(metamorph_boost INTERFACE ${boost_targets})
