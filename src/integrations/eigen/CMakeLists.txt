# Ask for no version: Eigen's own check takes 3.4 or 5, but no request accepts both.
if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 CONFIG QUIET GLOBAL)
  if(NOT Eigen3_FOUND OR Eigen3_VERSION VERSION_LESS 3.4)
    message(STATUS "Skipping metamorph::eigen: it needs Eigen 3.4 or later")
    return()
  endif()
endif()

metamorph_add_library(eigen)
target_link_libraries(metamorph_eigen INTERFACE metamorph::metamorph Eigen3::Eigen)
