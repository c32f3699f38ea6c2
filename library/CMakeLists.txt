saccade_module(library)
target_include_directories(saccade_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(saccade_library PUBLIC saccade_core $<TARGET_NAME_IF_EXISTS:saccade_cuda>)

# What applications link. It is shared and holds the CUDA runtime, so that they need no CUDA toolkit. The program and
# the tests link the static modules instead, since they also use what it hides.
add_library(saccade_shared SHARED $<TARGET_OBJECTS:saccade_library>)
add_library(saccade::saccade ALIAS saccade_shared)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(saccade_shared PROPERTIES OUTPUT_NAME saccade EXPORT_NAME saccade LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(saccade_shared PRIVATE saccade_library)
target_link_options(saccade_shared PRIVATE LINKER:--version-script=${exports})
target_compile_features(saccade_shared INTERFACE cxx_std_20)
target_include_directories(saccade_shared INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include> $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

include(${PROJECT_SOURCE_DIR}/cmake/OpenCVAdapter.cmake)
saccade_add_opencv_adapter(${CMAKE_CURRENT_SOURCE_DIR}/opencv/include GLOBAL)
