set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(TARGET metamorph::mpi AND MPIEXEC_EXECUTABLE)
  # Its tests fail on purpose. mpi_test.cc runs it under mpirun and reads what it prints.
  add_executable(mpi_failing_tests failing_tests.cc)
  metamorph_own_code(mpi_failing_tests)
  target_include_directories(mpi_failing_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(mpi_failing_tests PRIVATE -O0)
  target_link_libraries(mpi_failing_tests PRIVATE metamorph::mpi GTest::gtest_main MPI::MPI_CXX)

  metamorph_add_test(mpi_test LABEL mpi SOURCES mpi_test.cc)
  add_dependencies(mpi_test mpi_failing_tests)
  target_compile_definitions(mpi_test PRIVATE FAILING_TESTS="$<TARGET_FILE:mpi_failing_tests>"
                             MPIEXEC="${MPIEXEC_EXECUTABLE}")
endif()
