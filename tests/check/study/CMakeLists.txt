metamorph_add_test(study_test LABEL study SOURCES study_test.cc)
