if(TARGET plants)
  metamorph_add_benchmark(plants_benchmark SOURCES plants_benchmark.cc LINK plants)
endif()
