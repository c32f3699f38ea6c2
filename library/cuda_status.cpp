#include <saccade/cuda_status.hpp>

#if SACCADE_HAS_CUDA
#include "cuda/probe.hpp"
#endif

namespace saccade {

#if SACCADE_HAS_CUDA
CudaStatus cuda_status() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) return {false, "no NVIDIA driver is installed"};
  int device = 0;
  cudaDeviceProp properties{};
  cudaError_t status = cudaGetDevice(&device);
  if (status == cudaSuccess) status = cudaGetDeviceProperties(&properties, device);
  if (status != cudaSuccess) {
    cudaGetLastError();
    return {false, cudaGetErrorString(status)};
  }
  const std::string name = properties.name;
  if (properties.major * 10 + properties.minor < 75) return {false, name + " is older than compute capability 7.5"};
  status = cuda::try_kernel();
  if (status == cudaSuccess) return {true, name};
  cudaGetLastError();
  return {false, name + " cannot run this build's kernels: " + cudaGetErrorString(status)};
}
#else
CudaStatus cuda_status() {
  return {false, "this build has no CUDA; install it from https://developer.nvidia.com/cuda-downloads and build again"};
}
#endif

}  // namespace saccade
