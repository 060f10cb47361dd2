metamorph_add_benchmark(distributions_benchmark
                        SOURCES distributions_benchmark.cc catalog.cc reference.cc)
metamorph_add_benchmark(distributions_direct SOURCES direct_measurement.cc)

find_package(GSL QUIET)
if(GSL_FOUND)
  foreach(target distributions_benchmark distributions_direct)
    target_link_libraries(${target} PRIVATE GSL::gsl)
    target_compile_definitions(${target} PRIVATE METAMORPH_HAS_GSL)
  endforeach()
endif()
