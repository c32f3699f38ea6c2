if(SACCADE_HAS_CUDA)
  saccade_module(bench EXCLUDE "^opencv/")
  # Only NPP's headers are needed: its libraries are opened when a row asks for them.
  find_path(SACCADE_NPP_INCLUDE_DIR npp.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  if(SACCADE_NPP_INCLUDE_DIR)
    target_include_directories(saccade_bench SYSTEM PRIVATE ${SACCADE_NPP_INCLUDE_DIR})
  endif()
else()
  saccade_module(bench EXCLUDE "^(cuda|opencv)/")
endif()
find_package(nlohmann_json 3 REQUIRED)
target_link_libraries(saccade_bench PUBLIC saccade_run opencv_core
  PRIVATE opencv_imgproc $<TARGET_NAME_IF_EXISTS:opencv_cudaarithm> $<TARGET_NAME_IF_EXISTS:saccade_gui>
    nlohmann_json::nlohmann_json PkgConfig::LIBAV ${CMAKE_DL_LIBS})

saccade_plugin(ecc opencv/ecc_plugin.cpp)
target_link_libraries(saccade_ecc_plugin PRIVATE saccade_io opencv_video)
add_dependencies(saccade_bench saccade_ecc_plugin)

saccade_plugin(dnn opencv/dnn_plugin.cpp)
target_link_libraries(saccade_dnn_plugin PRIVATE saccade_io opencv_dnn)
add_dependencies(saccade_bench saccade_dnn_plugin)
