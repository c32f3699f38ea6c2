saccade_module(measure EXCLUDE "^camera/opencv/")
target_link_libraries(saccade_measure
  PUBLIC saccade_media saccade_formats
  PRIVATE PkgConfig::CAIRO opencv_core opencv_imgproc opencv_calib3d)

saccade_plugin(flow camera/opencv/flow_plugin.cpp)
target_link_libraries(saccade_flow_plugin PRIVATE opencv_video)
target_include_directories(saccade_flow_plugin PRIVATE $<TARGET_PROPERTY:saccade_measure,INCLUDE_DIRECTORIES>)
add_dependencies(saccade_measure saccade_flow_plugin)
