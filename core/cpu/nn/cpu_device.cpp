#include "core/cpu/nn/cpu_device.hpp"

#include <algorithm>
#include <csignal>
#include <future>
#include <new>

#include "core/cpu/nn/kernels.hpp"
#include "core/cpu/nn/quantised.hpp"

namespace saccade::cpu {
namespace {

using namespace nn;

void run_operation(const ElementwiseKernel& kernel, ThreadPool& pool, std::span<FloatScratch> /*scratch*/) {
  const int piece = std::clamp(kernel.items / (4 * pool.threads()), 256, 4096);
  pool.for_each((kernel.items + piece - 1) / piece, [&](int index, int /*worker*/) {
    kernel.run_on_cpu(index * piece, std::min(kernel.items, (index + 1) * piece));
  });
}

void run_operation(const Rope& rope, ThreadPool& pool, std::span<FloatScratch> scratch) {
  run_operation(ElementwiseKernel(rope), pool, scratch);
}

/// Holds back the thread's signals while it exists. oneDNN's products move the stack to the start of a block on the
/// heap, so a handler would overwrite whatever lies before that.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;

 private:
  sigset_t before_{};
};

/// A pass is some 200 loops, and waking a core for each would take a tenth of its time.
constexpr std::chrono::milliseconds patience{1};

/// What a device's programs share.
struct Workshop {
  explicit Workshop(int threads) : pool(threads, patience), scratch(pool.threads()) {}

  void wait() {
    if (beside.valid()) beside.get();
  }

  ThreadPool pool;
  std::vector<FloatScratch> scratch;  ///< For each worker.
  std::future<void> beside;           ///< The program that runs beside the caller's work.
};

class CpuProgram final : public Program {
 public:
  CpuProgram(std::vector<Operation> operations, Workshop& workshop)
      : operations_(std::move(operations)), workshop_(workshop) {
    workshop.wait();
    for (const Operation& operation : operations_) {
      for (FloatScratch& floats : workshop.scratch) floats.resize(std::max(floats.size(), scratch_floats(operation)));
    }
  }

  void run(const Progress& progress) override {
    workshop_.wait();
    run_on(workshop_.pool, progress);
  }

  void run_beside() override {
    if (workshop_.pool.threads() == 1) return run({});
    workshop_.wait();
    const SignalsHeld inherited;
    workshop_.beside = std::async(std::launch::async, [this] {
      ThreadPool alone(1);
      run_on(alone, {});
    });
  }

 private:
  void run_on(ThreadPool& pool, const Progress& progress) {
    for (std::size_t index = 0; index < operations_.size(); ++index) {
      if (progress) progress(static_cast<float>(index) / static_cast<float>(operations_.size()));
      const SignalsHeld undisturbed;  // The pool's workers start only in here, and so hold theirs for good.
      std::visit([&](const auto& operation) { run_operation(operation, pool, workshop_.scratch); }, operations_[index]);
    }
  }

  std::vector<Operation> operations_;
  Workshop& workshop_;
};

class CpuDevice final : public Device {
 public:
  CpuDevice(int threads, bool quantises) : workshop_(threads), quantises_(quantises && largest_byte_weight() > 0) {}

  [[nodiscard]] int number_bytes() const override { return sizeof(float); }
  [[nodiscard]] int largest_batch() const override { return 1; }
  [[nodiscard]] int memory_space() const override { return -1; }

  Buffer allocate(std::size_t bytes) override {
    static constexpr std::align_val_t alignment{64};
    return {::operator new(bytes, alignment), [](void* data) { ::operator delete(data, alignment); }};
  }

  Buffer allocate_on_host(std::size_t bytes) override { return allocate(bytes); }

  Buffer upload(const Matrix& matrix) override {
    Buffer buffer = allocate(matrix.values.size() * sizeof(float));
    std::ranges::copy(matrix.values, static_cast<float*>(buffer.get()));
    return buffer;
  }

  Buffer quantise(const Tensor& weight) override {
    return quantises_ ? std::make_shared<QuantisedWeight>(weight) : nullptr;
  }

  std::unique_ptr<Program> compile(std::vector<Operation> operations) override {
    return std::make_unique<CpuProgram>(std::move(operations), workshop_);
  }

  void wait() override { workshop_.wait(); }

 private:
  Workshop workshop_;
  bool quantises_;
};

}  // namespace

std::unique_ptr<nn::Device> make_nn_device(int threads, bool quantises) {
  return std::make_unique<CpuDevice>(threads, quantises);
}

}  // namespace saccade::cpu
