find_package(nlohmann_json 3 REQUIRED)

saccade_module(eval EXCLUDE "^opencv/")
target_link_libraries(saccade_eval PUBLIC saccade_run PRIVATE nlohmann_json::nlohmann_json opencv_imgproc PkgConfig::LIBAV)

if(TARGET opencv_tracking)
  saccade_plugin(csrt opencv/csrt_plugin.cpp)
  target_link_libraries(saccade_csrt_plugin PRIVATE saccade_io opencv_tracking)
endif()
