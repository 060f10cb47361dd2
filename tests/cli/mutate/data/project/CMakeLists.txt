# A user's project, which targets_test.py copies and builds against the installed package.
cmake_minimum_required(VERSION 3.24)
project(subjects LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
find_package(metamorph REQUIRED)
find_package(Eigen3 3.4 REQUIRED)
add_compile_options(-Wall -Wextra -Werror)

add_library(statuses SHARED statuses.cc)
add_executable(statuses_test statuses_test.cc)
target_link_libraries(statuses_test PRIVATE statuses metamorph::metamorph GTest::gtest_main)
metamorph_add_mutation_target(statuses_mutants TEST statuses_test MUTATE statuses.cc MATRIX
                              FILTER "-Broken.*" OPTIONS --memory 64 --time-factor 1)
metamorph_add_mutation_target(broken_mutants TEST statuses_test MUTATE statuses.cc)
metamorph_add_mutation_target(low_min_score_mutants TEST statuses_test MUTATE statuses.cc
                              FILTER "Adult.*" OPERATORS relational MIN_SCORE 1)
metamorph_add_mutation_target(high_min_score_mutants TEST statuses_test MUTATE statuses.cc
                              FILTER "Adult.*" OPERATORS relational MIN_SCORE 99)
metamorph_add_mutation_target(unrelated_mutants TEST statuses_test MUTATE edge_cases.h)
metamorph_add_mutation_target(no_test_mutants TEST statuses_test MUTATE statuses.cc
                              FILTER "Misspelt.*")

add_library(edge_cases STATIC edge_cases.cc)
target_link_libraries(edge_cases PRIVATE Eigen3::Eigen)
add_executable(edge_cases_test edge_cases_test.cc)
metamorph_add_mutation_target(edge_cases_mutants TEST edge_cases_test MUTATE edge_cases.cc edge_cases.h)
# Linked after the mutation target is declared, as users may.
target_link_libraries(edge_cases_test PRIVATE edge_cases GTest::gtest_main)
