#include "cuda/nn/cuda_device.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>

#include "cuda/context.hpp"
#include "cuda/nn/kernels.hpp"

namespace saccade::cuda {
namespace {

using namespace nn;

/// A short GEMM fetches its own.
Upcoming next_weights(std::span<const Operation> later) {
  for (const Operation& operation : later) {
    const auto* convolution = std::get_if<Convolution>(&operation);
    const Gemm* gemm = convolution != nullptr ? &convolution->product : std::get_if<Gemm>(&operation);
    if (gemm != nullptr && !is_short(*gemm)) return {{gemm->weight, gemm->bias}};
  }
  return {};
}

/// Whether the values are the first columns of the GEMM's result.
bool starts_result(const Tensor& values, const Gemm& gemm) {
  return values == Tensor{gemm.out.data, gemm.out.rows, std::min(values.columns, gemm.out.columns), gemm.out.stride};
}

/// Takes the first operation off `rest`, or two that share a kernel.
void queue_next(std::span<const Operation>& rest, const Queue& queue) {
  const Operation& operation = rest.front();
  rest = rest.subspan(1);
  if (const auto* gemm = std::get_if<Gemm>(&operation)) {
    const auto* rope = rest.empty() ? nullptr : std::get_if<Rope>(&rest.front());
    if (rope != nullptr && starts_result(rope->values, *gemm)) {
      rest = rest.subspan(1);
      return queue_gemm({*gemm, next_weights(rest), *rope}, queue);
    }
    if (is_short(*gemm)) return queue_short_gemm(*gemm, queue);
    return queue_gemm({*gemm, next_weights(rest)}, queue);
  }
  if (const auto* convolution = std::get_if<Convolution>(&operation))
    return queue_convolution(convolution->patches, {convolution->product, next_weights(rest)}, queue);
  if (const auto* attention = std::get_if<Attention>(&operation)) return queue_attention(*attention, queue);
  if (const auto* norm = std::get_if<Norm>(&operation)) return queue_norm(*norm, queue);
  if (const auto* rope = std::get_if<Rope>(&operation)) return queue_elementwise(*rope, queue.chain);
  std::get<ElementwiseKernel>(operation).queue_on_cuda(queue.chain);
}

class CudaProgram final : public Program {
 public:
  CudaProgram(OwnedGraph graph, const Context& context, cudaStream_t stream)
      : graph_(std::move(graph)), context_(context), stream_(stream) {}

  void run(const Progress& /*progress*/) override {
    const Context::Scope scope(context_);
    check(cudaGraphLaunch(graph_.get(), stream_));
  }

 private:
  OwnedGraph graph_;
  Context context_;
  cudaStream_t stream_;
};

class CudaDevice final : public Device {
 public:
  CudaDevice() {
    check(cudaGetDevice(&device_));
    check(cudaDeviceGetAttribute(&shared_bytes_, cudaDevAttrMaxSharedMemoryPerBlockOptin, device_));
    int generation = 0;
    check(cudaDeviceGetAttribute(&generation, cudaDevAttrComputeCapabilityMajor, device_));
    // The variable lets one card test and time the kernels that all the others run.
    is_hopper_ = generation == 9 && std::getenv("SACCADE_PORTABLE_KERNELS") == nullptr;
  }

  ~CudaDevice() override { cudaStreamSynchronize(stream_.get()); }

  [[nodiscard]] int number_bytes() const override { return 2; }
  [[nodiscard]] int largest_batch() const override { return 16; }
  [[nodiscard]] bool folds_norms() const override { return true; }
  [[nodiscard]] int memory_space() const override { return device_; }

  Buffer allocate(std::size_t bytes) override {
    const Context::Scope scope(context_);
    return make_device_array<std::byte>(bytes);
  }

  Buffer allocate_on_host(std::size_t bytes) override {
    const Context::Scope scope(context_);
    return make_pinned_array<std::byte>(bytes);
  }

  Buffer upload(const Matrix& matrix) override {
    const Context::Scope scope(context_);
    constexpr std::size_t most = Queue::scratch_bytes / sizeof(float);
    Buffer buffer = allocate(matrix.values.size() * number_bytes());
    KernelChain at_once(stream_.get());
    for (std::size_t first = 0; first < matrix.values.size(); first += most) {
      const int count = static_cast<int>(std::min(most, matrix.values.size() - first));
      check(cudaMemcpyAsync(scratch_.get(), &matrix.values[first], count * sizeof(float), cudaMemcpyDefault,
                            stream_.get()));
      const Tensor halves{static_cast<std::uint16_t*>(buffer.get()) + first, 1, count, count};
      queue_elementwise(Import{{scratch_.get(), 1, count, count}, halves}, at_once);
    }
    wait();
    return buffer;
  }

  std::unique_ptr<Program> compile(std::vector<Operation> operations) override {
    const Context::Scope scope(context_);
    KernelChain chain;
    const Queue queue{chain, scratch_.get(), multiprocessors(), shared_bytes_, is_hopper_};
    for (std::span<const Operation> rest = operations; !rest.empty();) queue_next(rest, queue);
    return std::make_unique<CudaProgram>(chain.graph(), context_, stream_.get());
  }

  void wait() override { check(cudaStreamSynchronize(stream_.get())); }

 private:
  Context context_;
  int device_ = 0;
  int shared_bytes_ = 0;
  bool is_hopper_ = false;
  OwnedStream stream_ = make_stream();
  DeviceArray<std::byte> scratch_ = make_device_array<std::byte>(Queue::scratch_bytes);
};

}  // namespace

std::unique_ptr<nn::Device> make_nn_device() { return std::make_unique<CudaDevice>(); }

}  // namespace saccade::cuda
