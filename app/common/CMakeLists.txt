find_package(Iconv REQUIRED GLOBAL)

saccade_module(common)
target_link_libraries(saccade_common PUBLIC saccade_core fmt::fmt PRIVATE Iconv::Iconv ${CMAKE_DL_LIBS})
