if(TARGET emergency_department AND TARGET glycemic_control)
  metamorph_add_benchmark(simulators_benchmark SOURCES simulators_benchmark.cc
                          LINK emergency_department glycemic_control)
endif()
