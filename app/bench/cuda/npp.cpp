#include "bench/cuda/npp.hpp"

#include "bench/benchmark.hpp"

#if __has_include(<npp.h>)
#include <dlfcn.h>
#include <fmt/format.h>
#include <npp.h>

#include "cuda/check.hpp"

#define SACCADE_NPP_FUNCTION(library, name) bind<decltype(name)>(library, #name, stream)

namespace saccade::bench::npp {
namespace {

NppStreamContext context_of(cudaStream_t stream) {
  NppStreamContext context{};
  context.hStream = stream;
  cuda::check(cudaGetDevice(&context.nCudaDeviceId));
  cuda::check(cudaStreamGetFlags(stream, &context.nStreamFlags));
  cudaDeviceProp device{};
  cuda::check(cudaGetDeviceProperties(&device, context.nCudaDeviceId));
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  return context;
}

/// A function of NPP's with its last argument, the stream's context, filled in and its status checked.
template <class Function>
auto bind(const char* library, const char* name, cudaStream_t stream) {
  void* handle = dlopen(fmt::format("lib{}.so.{}", library, NPP_VER_MAJOR).c_str(), RTLD_LAZY);
  auto* function = reinterpret_cast<Function*>(handle != nullptr ? dlsym(handle, name) : nullptr);
  if (function == nullptr) throw Unavailable(dlerror());
  return [function, name, context = context_of(stream)](auto... arguments) {
    const NppStatus status = function(arguments..., context);
    if (status < 0) throw DeviceError(fmt::format("{} failed with status {}", name, static_cast<int>(status)));
  };
}

template <class T>
NppiSize size_of(const Grid<T>& grid) {
  return {grid.width, grid.height};
}

}  // namespace

Call ssd_map(const Bytes& pattern, const Grid<float>& costs, cudaStream_t stream) {
  return [=, call = SACCADE_NPP_FUNCTION("nppist", nppiSqrDistanceValid_Norm_8u32f_C1R_Ctx)](const Bytes& image) {
    call(image.data, image.pitch, size_of(image), pattern.data, pattern.pitch, size_of(pattern), costs.data,
         costs.pitch);
  };
}

Call integrate(const Grid<int>& sums, const Grid<double>& squares, cudaStream_t stream) {
  return [=, call = SACCADE_NPP_FUNCTION("nppist", nppiSqrIntegral_8u32s64f_C1R_Ctx)](const Bytes& image) {
    call(image.data, image.pitch, sums.data, sums.pitch, squares.data, squares.pitch, size_of(image), 0, 0.0);
  };
}

Call box_filter(int radius, const Grid<std::uint8_t>& blurred, cudaStream_t stream) {
  return [=, call = SACCADE_NPP_FUNCTION("nppif", nppiFilterBoxBorder_8u_C1R_Ctx)](const Bytes& image) {
    call(image.data, image.pitch, size_of(image), NppiPoint{0, 0}, blurred.data, blurred.pitch, size_of(blurred),
         NppiSize{2 * radius + 1, 2 * radius + 1}, NppiPoint{radius, radius}, NPP_BORDER_REPLICATE);
  };
}

}  // namespace saccade::bench::npp
#else
namespace saccade::bench::npp {
namespace {

[[noreturn]] Call missing() { throw Unavailable("this build was made without its headers"); }

}  // namespace

Call ssd_map(const Bytes&, const Grid<float>&, cudaStream_t) { missing(); }
Call integrate(const Grid<int>&, const Grid<double>&, cudaStream_t) { missing(); }
Call box_filter(int, const Grid<std::uint8_t>&, cudaStream_t) { missing(); }

}  // namespace saccade::bench::npp
#endif
