metamorph_add_test(textbook_test LABEL textbook SOURCES textbook_test.cc)
