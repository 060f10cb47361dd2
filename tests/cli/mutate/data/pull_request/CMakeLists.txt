# A user's project with the build features that a mutated program must reproduce.
# The version range enables module scanning where CMake and the compiler support it.
cmake_minimum_required(VERSION 3.24...3.28)
project(fares LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
find_package(metamorph REQUIRED)

set(CMAKE_NINJA_FORCE_RESPONSE_FILE ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_link_options(LINKER:--disable-new-dtags) # DT_RPATH instead of DT_RUNPATH.

add_library(currency SHARED currency.cc)
add_library(fare SHARED fare.cc)
target_compile_options(fare PRIVATE -fopenmp @${PROJECT_SOURCE_DIR}/flags.rsp)
target_link_libraries(fare PRIVATE currency -fopenmp)

add_executable(unit_test unit_test.cc)
target_link_libraries(unit_test PRIVATE fare GTest::gtest_main)
add_subdirectory(integration)
metamorph_add_mutation_target(fare_mutants TEST unit_test integration_test MUTATE fare.cc MATRIX
                              OPERATORS arithmetic relational FILTER "-*_excluded" MIN_SCORE 50)
metamorph_add_mutation_target(unchanged_mutants TEST unit_test MUTATE currency.cc
                              CHANGED_SINCE HEAD MIN_SCORE 100)

add_executable(old_test old_googletest/main.cc)
target_include_directories(old_test PRIVATE old_googletest)
metamorph_add_mutation_target(old_mutants TEST old_test MUTATE old_googletest/main.cc)
