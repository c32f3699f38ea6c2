# Defines saccade::opencv where OpenCV is found. Both the build and the installed package use this, and it is a
# function so that the application's own OpenCV_LIBS stays as it is.
function(saccade_add_opencv_adapter include_dir)
  find_package(OpenCV QUIET COMPONENTS core video)
  if(NOT OpenCV_FOUND OR OpenCV_VERSION VERSION_LESS 4.5.1 OR TARGET saccade::opencv)
    return()
  endif()
  add_library(saccade::opencv INTERFACE IMPORTED ${ARGN})
  target_include_directories(saccade::opencv INTERFACE ${include_dir})
  target_link_libraries(saccade::opencv INTERFACE saccade::saccade opencv_core opencv_video
    $<TARGET_NAME_IF_EXISTS:opencv_cudaarithm>)
endfunction()
