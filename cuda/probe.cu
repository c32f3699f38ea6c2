#include "cuda/probe.hpp"

namespace saccade::cuda {
namespace {

__global__ void do_nothing() {}

}  // namespace

cudaError_t try_kernel() {
  cudaStream_t stream = nullptr;
  cudaError_t status = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  if (status != cudaSuccess) return status;
  status = cudaLaunchKernel(do_nothing, 1, 1, nullptr, 0, stream);
  if (status == cudaSuccess) status = cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
  return status;
}

}  // namespace saccade::cuda
