if(TARGET metamorph::rapidcheck)
  metamorph_add_benchmark(checks_benchmark SOURCES checks_benchmark.cc LINK metamorph::rapidcheck)
endif()
if(TARGET metamorph::mpi)
  metamorph_add_benchmark(ranks_benchmark SOURCES ranks_benchmark.cc
                          LINK metamorph::mpi GTest::gtest_main)
endif()
