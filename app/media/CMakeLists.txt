pkg_check_modules(LIBAV REQUIRED IMPORTED_TARGET GLOBAL
  libavformat>=59.27 libavcodec libavutil libswscale libswresample)
pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET GLOBAL cairo-ft fontconfig)
pkg_check_modules(LIBTIFF REQUIRED IMPORTED_TARGET GLOBAL libtiff-4)
find_package(PNG REQUIRED GLOBAL)
find_path(SACCADE_STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)

saccade_module(media)
target_link_libraries(saccade_media
  PUBLIC saccade_document saccade_library
  PRIVATE PkgConfig::LIBAV PkgConfig::CAIRO PkgConfig::LIBTIFF PNG::PNG opencv_core opencv_imgproc)
target_include_directories(saccade_media SYSTEM PRIVATE ${SACCADE_STB_INCLUDE_DIR})

target_compile_options(saccade_media PRIVATE -fno-math-errno -fno-trapping-math)  # so that mattes vectorise

if(SACCADE_SANITIZE)
  # Unoptimised, painting the demo's landscape takes seconds at every start, and so does the tone map's table.
  set_source_files_properties(demo_art.cpp demo_scene.cpp depth/tone_map.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()
