if(TARGET metamorph::rapidcheck)
  metamorph_add_test(rapidcheck_test LABEL rapidcheck SOURCES rapidcheck_test.cc
                     LINK metamorph::rapidcheck)
  target_compile_options(rapidcheck_test PRIVATE -O0)
endif()
