add_library(samplers STATIC samplers.cc)
metamorph_own_code(samplers)
target_link_libraries(samplers PUBLIC metamorph::metamorph)

metamorph_add_suite(samplers_test LABEL samplers SOURCES samplers_test.cc LINK samplers)
add_exercises(samplers LINK samplers)

# Fails where the standard library has the bug, so ctest does not run it.
add_executable(samplers_live_bug live_bug_test.cc)
metamorph_own_code(samplers_live_bug)
target_link_libraries(samplers_live_bug PRIVATE metamorph::metamorph GTest::gtest_main)
