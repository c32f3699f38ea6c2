#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <saccade/image.hpp>
#include <type_traits>

#include "cuda/check.hpp"

// Move-only owners of CUDA's resources. A failure to release one is dropped: it only repeats an earlier error.
namespace saccade::cuda {

/// Freeing memory waits for the whole device, which CUDA forbids while any thread is capturing a graph. So captures,
/// allocations and releases take turns by holding one of these.
class CaptureLock {
  static std::recursive_mutex& mutex() {
    static std::recursive_mutex shared;
    return shared;
  }
  std::scoped_lock<std::recursive_mutex> lock_{mutex()};
};

template <auto release>
struct Releaser {
  template <class T>
  void operator()(T* resource) const {
    const CaptureLock lock;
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
  const CaptureLock lock;
  void* data = nullptr;
  check(cudaMalloc(&data, count * sizeof(T)));
  return DeviceArray<T>(static_cast<T*>(data));
}

/// Page-locked host memory, which kernels can reach by the same pointer. The elements are not initialised.
template <class T>
[[nodiscard]] PinnedArray<T> make_pinned_array(std::size_t count) {
  const CaptureLock lock;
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

[[nodiscard]] inline OwnedGraph instantiate(cudaGraph_t graph) {
  cudaGraphExec_t launchable = nullptr;
  check(cudaGraphInstantiate(&launchable, graph));
  return OwnedGraph(launchable);
}

[[nodiscard]] inline cudaStream_t native(Stream stream) { return static_cast<cudaStream_t>(stream.handle); }

}  // namespace saccade::cuda
