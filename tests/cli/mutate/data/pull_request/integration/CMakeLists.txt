add_executable(integration_test integration_test.cc)
target_link_libraries(integration_test PRIVATE fare GTest::gtest_main)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/expected_fare.txt 120)
