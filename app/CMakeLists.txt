find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED GLOBAL)
find_package(OpenCV 4 REQUIRED GLOBAL)

# saccade_plugin(NAME SOURCE...) makes saccade-NAME.so, which the program loads when it first needs it (see
# common/plugin.hpp). OpenCV's input and output modules bring in some 250 libraries, which would add a quarter of a
# second to every start if the program linked them.
function(saccade_plugin name)
  add_library(saccade_${name}_plugin MODULE ${ARGN})
  set_target_properties(saccade_${name}_plugin PROPERTIES
    PREFIX "" OUTPUT_NAME saccade-${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} CXX_VISIBILITY_PRESET hidden)
  saccade_compile_options(saccade_${name}_plugin)
  set_property(GLOBAL APPEND PROPERTY SACCADE_PLUGINS saccade_${name}_plugin)
endfunction()

add_subdirectory(common)
add_subdirectory(formats)
add_subdirectory(media)
add_subdirectory(measure)
add_subdirectory(engine)
add_subdirectory(options)
if(SACCADE_PYTHON)
  add_subdirectory(python)
endif()
if(SACCADE_WHEEL)
  return()
endif()
if(SACCADE_GUI)
  add_subdirectory(gui)
endif()
add_subdirectory(eval)
add_subdirectory(bench)
add_subdirectory(cli)
