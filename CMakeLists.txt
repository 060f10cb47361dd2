cmake_minimum_required(VERSION 3.24)
project(metamorph VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Statistical metamorphic testing for GoogleTest")

option(METAMORPH_BUILD_TESTS "Build metamorph's own tests" ${PROJECT_IS_TOP_LEVEL})
option(METAMORPH_BUILD_SAMPLES "Build the samples" ${PROJECT_IS_TOP_LEVEL})
option(METAMORPH_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(METAMORPH_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(METAMORPH_WERROR "Compile metamorph's own code with warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

if(METAMORPH_BUILD_TESTS OR METAMORPH_BUILD_SAMPLES)
  enable_testing()
endif()

add_subdirectory(src)
if(METAMORPH_BUILD_SAMPLES)
  add_subdirectory(samples)
endif()
if(METAMORPH_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(METAMORPH_INSTALL)
  include(cmake/Install.cmake)
endif()
