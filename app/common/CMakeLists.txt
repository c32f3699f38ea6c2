saccade_module(common)
target_link_libraries(saccade_common PUBLIC saccade_core fmt::fmt PRIVATE ${CMAKE_DL_LIBS})
