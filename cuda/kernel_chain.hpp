#pragma once

#include <array>

#include "cuda/resources.hpp"

namespace saccade::cuda {

/// How a kernel is launched.
struct LaunchShape {
  dim3 blocks;
  dim3 threads;
  int shared_bytes = 0;
  bool is_cooperative = false;  ///< All its blocks must run at once, since they wait for each other.
  bool may_start_early =
      false;  ///< It calls follow_last_kernel(), so it may be set up while the one before still runs.
};

/// Takes kernels that are to run one after the other, either for a stream or for a graph. The graph is put together
/// node by node, since capturing one would clash with any other thread that waits for the whole device.
class KernelChain {
 public:
  explicit KernelChain(cudaStream_t stream) : stream_(stream) {}
  KernelChain();

  template <class... Arguments>
  void add(void (*kernel)(Arguments...), const LaunchShape& shape, std::type_identity_t<Arguments>... arguments) {
    std::array<void*, sizeof...(Arguments)> pointers{static_cast<void*>(&arguments)...};
    add_kernel(reinterpret_cast<void*>(kernel), shape, pointers.data());
  }

  /// For a graph: records the event when the kernels so far have ended. The next ones do not wait for that.
  void signal(cudaEvent_t event);

  [[nodiscard]] OwnedGraph graph() const;

 private:
  void add_kernel(void* kernel, const LaunchShape& shape, void** arguments);

  cudaStream_t stream_ = nullptr;
  Owned<cudaGraph_t, cudaGraphDestroy> graph_;
  cudaGraphNode_t last_ = nullptr;
};

}  // namespace saccade::cuda
