# Sets SACCADE_CUTLASS_INCLUDE_DIR to CUTLASS's headers, unless it is given. NVIDIA publishes them as a Python package,
# which is installed into the build folder if it is not at hand. The systems' own packages are too old.
set(package nvidia-cutlass==4.2.0.0)
set(installed ${PROJECT_BINARY_DIR}/cutlass)
macro(saccade_find_cutlass)
  find_path(SACCADE_CUTLASS_INCLUDE_DIR cute/tensor.hpp HINTS ${installed} PATH_SUFFIXES cutlass_library/source/include
    NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH DOC "The include folder of CUTLASS 4")
endmacro()

saccade_find_cutlass()
if(NOT SACCADE_CUTLASS_INCLUDE_DIR)
  message(STATUS "Getting ${package}")
  execute_process(COMMAND python3 -m pip install --quiet --disable-pip-version-check --no-deps --no-compile
    --target ${installed} ${package})
  saccade_find_cutlass()
endif()
