#include "cuda/kernel_chain.hpp"

namespace saccade::cuda {
namespace {

/// Only code for sm_90 or later waits in follow_last_kernel(), and graphs hold such launches from CUDA 12.3 on.
bool starts_early(const void* kernel, const LaunchShape& shape) {
  if (!shape.may_start_early || CUDART_VERSION < 12030) return false;
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, kernel));
  return compiled.ptxVersion >= 90;
}

void join_early([[maybe_unused]] cudaGraph_t graph, [[maybe_unused]] cudaGraphNode_t before,
                [[maybe_unused]] cudaGraphNode_t after) {
#if CUDART_VERSION >= 12030
  const cudaGraphEdgeData edge{cudaGraphKernelNodePortProgrammatic, 0, cudaGraphDependencyTypeProgrammatic, {}};
#if CUDART_VERSION >= 13000
  check(cudaGraphAddDependencies(graph, &before, &after, &edge, 1));
#else
  check(cudaGraphAddDependencies_v2(graph, &before, &after, &edge, 1));
#endif
#endif
}

}  // namespace

KernelChain::KernelChain() {
  cudaGraph_t graph = nullptr;
  check(cudaGraphCreate(&graph, 0));
  graph_.reset(graph);
}

void KernelChain::add_kernel(void* kernel, const LaunchShape& shape, void** arguments) {
  const auto shared_bytes = static_cast<unsigned>(shape.shared_bytes);
  const bool is_early = starts_early(kernel, shape);
  cudaLaunchAttribute manner{};
  if (is_early) {
    manner.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    manner.val.programmaticStreamSerializationAllowed = 1;
  } else if (shape.is_cooperative) {
    manner.id = cudaLaunchAttributeCooperative;
    manner.val.cooperative = 1;
  }
  if (!graph_) {
    const cudaLaunchConfig_t config{shape.blocks, shape.threads, shared_bytes, stream_, &manner, 1};
    return check(cudaLaunchKernelExC(&config, kernel, arguments));
  }
  const cudaKernelNodeParams node{kernel, shape.blocks, shape.threads, shared_bytes, arguments, nullptr};
  cudaGraphNode_t before = last_;
  check(cudaGraphAddKernelNode(&last_, graph_.get(), &before, before != nullptr && !is_early ? 1 : 0, &node));
  if (before != nullptr && is_early) join_early(graph_.get(), before, last_);
  if (shape.is_cooperative) check(cudaGraphKernelNodeSetAttribute(last_, manner.id, &manner.val));
}

void KernelChain::signal(cudaEvent_t event) {
  cudaGraphNode_t node = nullptr;
  check(cudaGraphAddEventRecordNode(&node, graph_.get(), &last_, 1, event));
}

OwnedGraph KernelChain::graph() const {
  cudaGraphExec_t launchable = nullptr;
  check(cudaGraphInstantiate(&launchable, graph_.get()));
  return OwnedGraph(launchable);
}

}  // namespace saccade::cuda
