#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/nn/matrix.hpp"
#include "core/nn/operations.hpp"

namespace saccade::nn {

using Buffer = std::shared_ptr<void>;

/// Is told what share of a program is done, by a backend that is slow enough for that to matter.
using Progress = std::function<void(float)>;

/// Operations on fixed buffers, ready to run. Running allocates nothing.
class Program {
 public:
  virtual ~Program() = default;

  /// May return before the work is done: Device::wait() completes it.
  virtual void run(const Progress& progress) = 0;
  /// The same for work that is not needed at once, and so may go on slowly while the caller does its own.
  virtual void run_beside() { run({}); }
};

/// The seam between a network and a backend. Its programs run one after the other.
class Device {
 public:
  virtual ~Device() = default;

  [[nodiscard]] virtual int number_bytes() const = 0;

  /// How many pictures are worth taking at once.
  [[nodiscard]] virtual int largest_batch() const = 0;

  /// Whether its Gemm can take over a Norm, by Gemm::norm_epsilon.
  [[nodiscard]] virtual bool folds_norms() const { return false; }

  /// Devices with the same number can read each other's buffers.
  [[nodiscard]] virtual int memory_space() const = 0;

  /// Buffers are aligned to 64 bytes, and may outlive the device. Throws DeviceMemoryError if a GPU is full.
  [[nodiscard]] virtual Buffer allocate(std::size_t bytes) = 0;

  /// Memory of the host that operations can reach too.
  [[nodiscard]] virtual Buffer allocate_on_host(std::size_t bytes) = 0;

  /// The matrix in the backend's numbers. It is there when the call returns.
  [[nodiscard]] virtual Buffer upload(const Matrix& matrix) = 0;

  /// A Gemm's weight in 8 bits, for Gemm::quantised. Null if the backend gains nothing by that.
  [[nodiscard]] virtual Buffer quantise(const Tensor& /*weight*/) { return nullptr; }

  [[nodiscard]] virtual std::unique_ptr<Program> compile(std::vector<Operation> operations) = 0;
  virtual void wait() = 0;
};

}  // namespace saccade::nn
