metamorph_add_benchmark(runs_benchmark SOURCES peers.cc runs_benchmark.cc
                        LINK metamorph_calibration)
metamorph_add_benchmark(vectors_benchmark SOURCES vectors_benchmark.cc LINK metamorph_calibration)
