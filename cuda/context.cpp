#include "cuda/context.hpp"

#include <dlfcn.h>

#include <saccade/errors.hpp>

#include "cuda/check.hpp"

namespace saccade::cuda {
namespace {

/// The runtime has loaded the driver by now. Linking it would stop the program where there is none.
template <class Function>
Function* driver_function(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  return reinterpret_cast<Function*>(dlsym(driver, name));
}

}  // namespace

Context::Context() {
  check(cudaFree(nullptr));  // Makes the device's primary context current, unless another is.
  if (driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent")(&handle_) != CUDA_SUCCESS)
    throw DeviceError("CUDA has no context");
}

Context::Scope::Scope(const Context& context) {
  static auto* const push = driver_function<decltype(cuCtxPushCurrent)>("cuCtxPushCurrent_v2");
  if (push(context.handle_) != CUDA_SUCCESS) throw DeviceError("the tracker's CUDA context is gone");
}

Context::Scope::~Scope() {
  static auto* const pop = driver_function<decltype(cuCtxPopCurrent)>("cuCtxPopCurrent_v2");
  pop(nullptr);
}

int multiprocessors() {
  int device = 0;
  int count = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
  return count;
}

}  // namespace saccade::cuda
