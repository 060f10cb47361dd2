metamorph_add_test(sequential_test LABEL engine SOURCES sequential_test.cc validity_test.cc
                   LINK metamorph_calibration)
