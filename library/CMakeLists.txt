saccade_module(library EXCLUDE "^fovea/")
target_include_directories(saccade_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(saccade_library PUBLIC saccade_core $<TARGET_NAME_IF_EXISTS:saccade_cuda>)

saccade_shared_library(saccade_shared saccade saccade saccade_library)

add_subdirectory(fovea)

include(${PROJECT_SOURCE_DIR}/cmake/OpenCVAdapter.cmake)
saccade_add_opencv_adapter(${CMAKE_CURRENT_SOURCE_DIR}/opencv/include GLOBAL)
