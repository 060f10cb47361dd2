# compare.py copies the code to mutate into this project, so that it can also edit and recompile it.
cmake_minimum_required(VERSION 3.24)
project(subjects LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(metamorph REQUIRED)
include_directories(.)
link_libraries(GTest::gtest_main)

# Samples 9 and 10 have a main of their own.
file(GLOB sources samples/sample[1-8]*.cc)
list(FILTER sources EXCLUDE REGEX sample10)
add_executable(googletest_test ${sources})
metamorph_add_mutation_target(googletest TEST googletest_test MUTATE samples/sample1.cc
    samples/sample2.cc samples/sample2.h samples/sample3-inl.h samples/sample4.cc
    samples/prime_tables.h)

add_executable(boost_math_test boost_math_test.cc)
metamorph_add_mutation_target(boost_math TEST boost_math_test MUTATE boost/math/tools/minima.hpp
    boost/math/tools/toms748_solve.hpp boost/math/quadrature/trapezoidal.hpp)

add_executable(eigen_test eigen_test.cc)
metamorph_add_mutation_target(eigen TEST eigen_test MUTATE Eigen/src/Cholesky/LLT.h
    Eigen/src/Jacobi/Jacobi.h Eigen/src/LU/Determinant.h)
