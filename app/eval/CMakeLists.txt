find_package(nlohmann_json 3 REQUIRED)
find_path(SACCADE_STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)

saccade_module(eval EXCLUDE "^opencv/")
target_link_libraries(saccade_eval PUBLIC saccade_engine PRIVATE nlohmann_json::nlohmann_json opencv_imgproc PkgConfig::LIBAV)
target_include_directories(saccade_eval SYSTEM PRIVATE ${SACCADE_STB_INCLUDE_DIR})

if(TARGET opencv_tracking)
  saccade_plugin(csrt opencv/csrt_plugin.cpp)
  target_link_libraries(saccade_csrt_plugin PRIVATE saccade_common opencv_tracking)
endif()
