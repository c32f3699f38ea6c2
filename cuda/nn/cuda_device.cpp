#include "cuda/nn/cuda_device.hpp"

#include <algorithm>
#include <atomic>
#include <span>

#include "cuda/context.hpp"
#include "cuda/nn/capture.hpp"
#include "cuda/nn/cublas_gemm.hpp"
#include "cuda/nn/kernels.hpp"

namespace saccade::cuda {
namespace {

using namespace nn;

std::atomic<bool> may_capture = false;

/// Up to the next norm. A short GEMM fetches its own.
Upcoming weights_in(std::span<const Operation> later, const Queue& queue) {
  Upcoming upcoming;
  int count = 0;
  for (const Operation& operation : later) {
    if (std::holds_alternative<Norm>(operation) || count == Upcoming::most) break;
    const auto* gemm = std::get_if<Gemm>(&operation);
    if (gemm == nullptr || is_short(*gemm, queue)) continue;
    upcoming.tensors[count++] = gemm->weight;
    upcoming.tensors[count++] = gemm->bias;
  }
  return upcoming;
}

/// With each convolution as its two operations.
std::vector<Operation> spelled_out(const std::vector<Operation>& operations) {
  std::vector<Operation> result;
  for (const Operation& operation : operations) {
    const auto* convolution = std::get_if<Convolution>(&operation);
    if (convolution != nullptr) result.emplace_back(ElementwiseKernel(convolution->patches));
    result.push_back(convolution != nullptr ? Operation(convolution->product) : operation);
  }
  return result;
}

/// Takes the first operation off `rest`, or two that share a kernel, and returns a call that queues it.
std::function<void()> prepare_next(std::span<const Operation>& rest, const Queue& queue, CublasGemm& products) {
  const Operation& operation = rest.front();
  rest = rest.subspan(1);
  if (const auto* gemm = std::get_if<Gemm>(&operation)) {
    const auto* rope = rest.empty() ? nullptr : std::get_if<Rope>(&rest.front());
    if (rope != nullptr && can_fuse(*gemm, *rope)) {
      rest = rest.subspan(1);
      return [=, own = *gemm, then = *rope] { queue_rope_gemm(own, then, queue); };
    }
    if (is_short(*gemm, queue)) return [=, own = *gemm] { queue_short_gemm(own, queue); };
    return products.prepare(*gemm, queue);
  }
  if (const auto* attention = std::get_if<Attention>(&operation))
    return [=, own = *attention] { queue_attention(own, queue); };
  if (const auto* norm = std::get_if<Norm>(&operation))
    return [=, own = *norm, upcoming = weights_in(rest, queue)] { queue_norm(own, upcoming, queue); };
  const auto* rope = std::get_if<Rope>(&operation);
  return [=, kernel = rope != nullptr ? *rope : std::get<ElementwiseKernel>(operation)] {
    kernel.queue_on_cuda({queue.stream});
  };
}

/// One graph of all the operations if it may be captured, and otherwise a launch for each.
class CudaProgram final : public Program {
 public:
  CudaProgram(const std::vector<Operation>& operations, const Context& context, const Queue& queue,
              CublasGemm& products)
      : context_(context), stream_(queue.stream) {
    for (std::span rest = operations; !rest.empty();) steps_.push_back(prepare_next(rest, queue, products));
    if (may_capture) graph_ = capture_graph(stream_, [&] { queue_steps(); });
  }

  void run(const Progress& /*progress*/) override {
    const Context::Scope scope(context_);
    if (!graph_) return queue_steps();
    check(cudaGraphLaunch(graph_.get(), stream_));
  }

 private:
  void queue_steps() const {
    for (const std::function<void()>& step : steps_) step();
  }

  Context context_;
  cudaStream_t stream_;
  std::vector<std::function<void()>> steps_;
  OwnedGraph graph_;
};

class CudaDevice final : public Device {
 public:
  CudaDevice() {
    check(cudaGetDevice(&device_));
    int shared_bytes = 0;
    queue_.multiprocessors = multiprocessors();
    check(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device_));
    int generation = 0;
    check(cudaDeviceGetAttribute(&generation, cudaDevAttrComputeCapabilityMajor, device_));
    queue_.is_hopper = generation == 9;
    queue_.stream = stream_.get();
    queue_.scratch = scratch_.get();
    queue_.shared_bytes = shared_bytes;
  }

  ~CudaDevice() override { cudaStreamSynchronize(stream_.get()); }

  [[nodiscard]] int number_bytes() const override { return 2; }
  [[nodiscard]] int largest_batch() const override { return 16; }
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
    for (std::size_t first = 0; first < matrix.values.size(); first += most) {
      const int count = static_cast<int>(std::min(most, matrix.values.size() - first));
      check(cudaMemcpyAsync(queue_.scratch, &matrix.values[first], count * sizeof(float), cudaMemcpyDefault,
                            queue_.stream));
      const Tensor halves{static_cast<std::uint16_t*>(buffer.get()) + first, 1, count, count};
      queue_elementwise(Import{{queue_.scratch, 1, count, count}, halves}, {queue_.stream});
    }
    wait();
    return buffer;
  }

  std::unique_ptr<Program> compile(std::vector<Operation> operations) override {
    const Context::Scope scope(context_);
    return std::make_unique<CudaProgram>(spelled_out(operations), context_, queue_, cublas_);
  }

  void wait() override { check(cudaStreamSynchronize(stream_.get())); }

 private:
  Context context_;
  int device_ = 0;
  CublasGemm cublas_;
  OwnedStream stream_ = make_stream();
  DeviceArray<std::byte> scratch_ = make_device_array<std::byte>(Queue::scratch_bytes);
  Queue queue_;
};

}  // namespace

void allow_capture(bool allowed) { may_capture = allowed; }

std::unique_ptr<nn::Device> make_nn_device() { return std::make_unique<CudaDevice>(); }

}  // namespace saccade::cuda
