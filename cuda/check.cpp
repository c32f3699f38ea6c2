#include "cuda/check.hpp"

#include <filesystem>
#include <saccade/errors.hpp>
#include <string>

namespace saccade::cuda {

void throw_error(cudaError_t status, const char* file, int line) {
  cudaGetLastError();
  const std::string place = " (" + std::filesystem::path(file).filename().string() + ":" + std::to_string(line) + ")";
  if (status == cudaErrorMemoryAllocation) throw DeviceMemoryError("the GPU is out of memory" + place);
  throw DeviceError(std::string("CUDA failed: ") + cudaGetErrorString(status) + place);
}

}  // namespace saccade::cuda
