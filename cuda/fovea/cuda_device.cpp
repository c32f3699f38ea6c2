#include "cuda/fovea/cuda_device.hpp"

#include <algorithm>

#include "cuda/fovea/kernels.hpp"
#include "cuda/fovea/products.hpp"
#include "cuda/tracking/frame_graph.hpp"

namespace saccade::cuda {
namespace {

using namespace fovea;

/// One graph of all the operations.
class CudaProgram final : public Program {
 public:
  CudaProgram(const std::vector<Operation>& operations, int device, const Queue& queue, Products& products)
      : device_(device), stream_(queue.stream) {
    graph_ = capture_graph(stream_, [&] {
      for (const Operation& operation : operations) {
        if (const auto* product = std::get_if<Product>(&operation)) {
          products.queue(*product, queue);
        } else if (const auto* attention = std::get_if<Attention>(&operation)) {
          queue_attention(*attention, queue);
        } else if (const auto* norm = std::get_if<Norm>(&operation)) {
          queue_norm(*norm, queue);
        } else {
          queue_elementwise(operation, queue);
        }
      }
    });
  }

  void run(const Progress& /*progress*/) override {
    check(cudaSetDevice(device_));
    check(cudaGraphLaunch(graph_.get(), stream_));
  }

 private:
  int device_;
  cudaStream_t stream_;
  OwnedGraph graph_;
};

class CudaDevice final : public Device {
 public:
  CudaDevice() {
    check(cudaGetDevice(&device_));
    int shared_bytes = 0;
    check(cudaDeviceGetAttribute(&queue_.multiprocessors, cudaDevAttrMultiProcessorCount, device_));
    check(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device_));
    queue_.stream = stream_.get();
    queue_.scratch = scratch_.get();
    queue_.shared_bytes = shared_bytes;
  }

  ~CudaDevice() override { cudaStreamSynchronize(stream_.get()); }

  [[nodiscard]] int number_bytes() const override { return 2; }
  [[nodiscard]] int largest_batch() const override { return 16; }
  [[nodiscard]] int memory_space() const override { return device_; }

  Buffer allocate(std::size_t bytes) override {
    check(cudaSetDevice(device_));
    return make_device_array<std::byte>(bytes);
  }

  Buffer allocate_on_host(std::size_t bytes) override { return make_pinned_array<std::byte>(bytes); }

  Buffer upload(const Matrix& matrix) override {
    constexpr std::size_t most = Queue::scratch_bytes / sizeof(float);
    Buffer buffer = allocate(matrix.values.size() * number_bytes());
    for (std::size_t first = 0; first < matrix.values.size(); first += most) {
      const int count = static_cast<int>(std::min(most, matrix.values.size() - first));
      check(cudaMemcpyAsync(queue_.scratch, &matrix.values[first], count * sizeof(float), cudaMemcpyDefault,
                            queue_.stream));
      const Tensor halves{static_cast<std::uint16_t*>(buffer.get()) + first, 1, count, count};
      queue_elementwise(Import{{queue_.scratch, 1, count, count}, halves}, queue_);
    }
    wait();
    return buffer;
  }

  std::unique_ptr<Program> compile(std::vector<Operation> operations) override {
    check(cudaSetDevice(device_));
    return std::make_unique<CudaProgram>(operations, device_, queue_, products_);
  }

  void wait() override { check(cudaStreamSynchronize(stream_.get())); }

 private:
  int device_ = 0;
  Products products_;
  OwnedStream stream_ = make_stream();
  DeviceArray<std::byte> scratch_ = make_device_array<std::byte>(Queue::scratch_bytes);
  Queue queue_;
};

}  // namespace

std::unique_ptr<fovea::Device> make_fovea_device() { return std::make_unique<CudaDevice>(); }

}  // namespace saccade::cuda
