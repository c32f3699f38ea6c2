pkg_check_modules(LIBAV REQUIRED IMPORTED_TARGET GLOBAL
  libavformat>=59.27 libavcodec libavutil libswscale libswresample)

saccade_module(media EXCLUDE "^opencv/")
target_link_libraries(saccade_media PUBLIC saccade_common saccade_library PRIVATE PkgConfig::LIBAV opencv_core opencv_imgproc)
