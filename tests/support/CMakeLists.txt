saccade_module(support)
target_link_libraries(saccade_support PUBLIC saccade_common saccade_library GTest::gtest)
