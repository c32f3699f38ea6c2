# Enables the CUDA language where a compiler is found, and sets SACCADE_HAS_CUDA.
set(SACCADE_HAS_CUDA OFF)
if(NOT SACCADE_CUDA)
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER)
  find_program(SACCADE_NVCC nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
  if(NOT SACCADE_NVCC)
    message(STATUS "No nvcc: building for the CPU only. CUDA is at https://developer.nvidia.com/cuda-downloads")
    return()
  endif()
  set(CMAKE_CUDA_COMPILER ${SACCADE_NVCC})
endif()

# sm_80 code also serves sm_86 and sm_89; the driver compiles the PTX for cards after sm_90.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
# CMake before 3.25.2 does not know that nvcc has C++20.
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
# The static runtime lets the program start, and fall back to the CPU, where there is no driver.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(SACCADE_HAS_CUDA ON)
