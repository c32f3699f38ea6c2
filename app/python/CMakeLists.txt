set(Python_EXECUTABLE ${SACCADE_PYTHON})
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3 CONFIG REQUIRED)

# saccade_extension(NAME LIBRARY...) makes the module saccade._NAME of the sources in the folder NAME.
function(saccade_extension name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  # With its backend in a package of its own, nanobind needs only the stable ABI of Python 3.10.
  nanobind_add_module(saccade_python_${name} BACKEND_MODULE nanobind_backend NB_DOMAIN saccade NB_SUPPRESS_WARNINGS
    PROTECT_STACK ${sources})
  set_target_properties(saccade_python_${name} PROPERTIES OUTPUT_NAME _${name})
  target_link_libraries(saccade_python_${name} PRIVATE ${ARGN})
  # Nothing is exported, so that neither Saccade nor its CUDA runtime meets another copy, such as PyTorch's.
  target_link_options(saccade_python_${name} PRIVATE LINKER:--exclude-libs,ALL)
  saccade_compile_options(saccade_python_${name})
endfunction()

saccade_extension(engine saccade_options)
saccade_extension(tracker saccade_fovea)
target_compile_definitions(saccade_python_tracker PRIVATE SACCADE_VERSION="${PROJECT_VERSION}")
# nanobind optimises for size, and this has a loop over pixels.
set_source_files_properties(tracker/pixels.cpp PROPERTIES COMPILE_OPTIONS -O3)
if(SACCADE_HAS_CUDA)
  target_sources(saccade_python_tracker PRIVATE tracker/gpu.cu)
endif()

set(parts saccade_python_engine saccade_python_tracker saccade_download_plugin saccade_flow_plugin)
add_custom_target(saccade_python)
add_dependencies(saccade_python ${parts})
# Only a wheel asks for this component. A library that the build found outside the usual folders is found there again.
set_target_properties(saccade_python_engine saccade_python_tracker PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${parts} LIBRARY DESTINATION saccade COMPONENT python EXCLUDE_FROM_ALL)
