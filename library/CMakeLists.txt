saccade_module(library EXCLUDE "^opencv/")
target_include_directories(saccade_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(saccade_library PUBLIC saccade_core $<TARGET_NAME_IF_EXISTS:saccade_cuda>)
