#pragma once

#include <cstddef>
#include <memory>
#include <saccade/image.hpp>
#include <type_traits>

#include "cuda/check.hpp"

// Move-only owners of CUDA's resources. A failure to release one is dropped: it only repeats an earlier error.
namespace saccade::cuda {

template <auto release>
struct Releaser {
  template <class T>
  void operator()(T* resource) const {
    release(resource);
  }
};

template <class Handle, auto release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<release>>;

template <class T>
using DeviceArray = Owned<T*, cudaFree>;
template <class T>
using PinnedArray = Owned<T*, cudaFreeHost>;
using OwnedStream = Owned<cudaStream_t, cudaStreamDestroy>;
using OwnedEvent = Owned<cudaEvent_t, cudaEventDestroy>;
using OwnedGraph = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

/// The elements are not initialised.
template <class T>
[[nodiscard]] DeviceArray<T> make_device_array(std::size_t count) {
  void* data = nullptr;
  check(cudaMalloc(&data, count * sizeof(T)));
  return DeviceArray<T>(static_cast<T*>(data));
}

/// Page-locked host memory, which kernels can reach by the same pointer. The elements are not initialised.
template <class T>
[[nodiscard]] PinnedArray<T> make_pinned_array(std::size_t count) {
  void* data = nullptr;
  check(cudaMallocHost(&data, count * sizeof(T)));
  return PinnedArray<T>(static_cast<T*>(data));
}

/// A stream that does not wait for the default one.
[[nodiscard]] inline OwnedStream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return OwnedStream(stream);
}

[[nodiscard]] inline OwnedEvent make_event(unsigned flags = cudaEventDisableTiming) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags));
  return OwnedEvent(event);
}

[[nodiscard]] inline cudaStream_t native(Stream stream) { return static_cast<cudaStream_t>(stream.handle); }

}  // namespace saccade::cuda
