#pragma once

#include <array>

#include "cuda/resources.hpp"

namespace saccade::cuda {

struct Grid {
  dim3 blocks;
  bool is_cooperative = false;  ///< All its blocks must run at once, since they wait for each other.
};

/// Takes kernels that are to run one after the other, either for a stream or for a graph. The graph is put together
/// node by node, since capturing one would clash with any other thread that waits for the whole device.
class KernelChain {
 public:
  explicit KernelChain(cudaStream_t stream) : stream_(stream) {}

  KernelChain() {
    cudaGraph_t graph = nullptr;
    check(cudaGraphCreate(&graph, 0));
    graph_.reset(graph);
  }

  template <class... Arguments>
  void add(void (*kernel)(Arguments...), Grid grid, dim3 threads, std::type_identity_t<Arguments>... arguments) {
    std::array<void*, sizeof...(Arguments)> pointers{&arguments...};
    auto* function = reinterpret_cast<void*>(kernel);
    cudaLaunchAttribute together{.id = cudaLaunchAttributeCooperative, .pad = {}, .val = {}};
    together.val.cooperative = grid.is_cooperative ? 1 : 0;
    if (!graph_) {
      const cudaLaunchConfig_t config{grid.blocks, threads, 0, stream_, &together, 1};
      return check(cudaLaunchKernelExC(&config, function, pointers.data()));
    }
    const cudaKernelNodeParams node{function, grid.blocks, threads, 0, pointers.data(), nullptr};
    cudaGraphNode_t before = last_;
    check(cudaGraphAddKernelNode(&last_, graph_.get(), &before, before != nullptr ? 1 : 0, &node));
    check(cudaGraphKernelNodeSetAttribute(last_, together.id, &together.val));
  }

  /// For a graph: records the event when the kernels so far have ended. The next ones do not wait for that.
  void signal(cudaEvent_t event) {
    cudaGraphNode_t node = nullptr;
    check(cudaGraphAddEventRecordNode(&node, graph_.get(), &last_, 1, event));
  }

  [[nodiscard]] OwnedGraph graph() const { return instantiate(graph_.get()); }

 private:
  cudaStream_t stream_ = nullptr;
  Owned<cudaGraph_t, cudaGraphDestroy> graph_;
  cudaGraphNode_t last_ = nullptr;
};

}  // namespace saccade::cuda
