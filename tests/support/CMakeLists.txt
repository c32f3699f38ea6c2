saccade_module(support)
target_link_libraries(saccade_support PUBLIC saccade_io saccade_library GTest::gtest)
