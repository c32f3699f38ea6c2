#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "core/nn/device.hpp"
#include "core/nn/weights.hpp"

namespace saccade::nn {

/// A tensor while a plan is being made. Its buffer is used again once no value holds it.
struct Value : Tensor {
  Buffer buffer{};
  bool fixed = false;  ///< It is the same on every run.
  Sides sides{};       ///< Of its pictures, if they need not be square.
};

struct Layer {
  Value weight;
  Value bias;
};

/// The weights as the backends hold them: each layer is made once, for all trackers. Any thread may use it.
class WeightCache {
 public:
  using Make = std::function<Affine(Weights&)>;

  /// Throws as Weights does.
  WeightCache(const std::filesystem::path& file, const PublishedFile& published) : weights_(file, published) {}

  [[nodiscard]] std::uint64_t digest() const { return weights_.digest(); }

  /// `key` names what `make` gives.
  [[nodiscard]] Layer layer(Device& device, const std::string& key, const Make& make);

  /// What Device::quantise() makes of a layer's weight.
  [[nodiscard]] const void* quantised(Device& device, const Tensor& weight);
  /// A published tensor, on the host.
  [[nodiscard]] Matrix matrix(const std::string& name) { return weights_.matrix(name); }

 private:
  /// Each has its own lock, so that threads can make different layers at once.
  struct Entry {
    std::mutex making;
    std::optional<Layer> layer;
  };

  std::mutex mutex_;  ///< For the maps.
  Weights weights_;
  std::map<std::pair<int, std::string>, Entry> layers_;
  std::map<const void*, Buffer> quantised_;  ///< By the weight's address.
};

/// Lists operations and gives them buffers. What depends on fixed values alone is computed once, by compile(). The
/// plan must outlast its programs, which share its buffers and so run one at a time.
class Plan {
 public:
  /// For the kernels, which load when they first run, and for whatever else the process does on the device.
  static constexpr std::size_t spare_bytes = std::size_t{256} << 20;

  Plan(Device& device, WeightCache& cache, int batch) : device_(device), cache_(cache), batch_(batch) {}

  [[nodiscard]] int batch() const { return batch_; }

  /// A published layer.
  [[nodiscard]] Layer layer(const std::string& name);
  [[nodiscard]] Layer layer(const std::string& key, const WeightCache::Make& make);
  [[nodiscard]] Value table(const std::string& key, const std::function<Matrix(Weights&)>& make);

  [[nodiscard]] Value make(int rows, int columns, bool fixed = false);
  [[nodiscard]] Value make_pictures(Sides sides, int channels);
  [[nodiscard]] Value slice(Value value, int first_column, int columns) const;

  /// Memory that lasts as long as the plan.
  template <class T>
  [[nodiscard]] T* reserve(int count) {
    return static_cast<T*>(kept_.emplace_back(device_.allocate(count * sizeof(T))).get());
  }
  template <class T>
  [[nodiscard]] T* reserve_on_host(int count) {
    return static_cast<T*>(kept_.emplace_back(device_.allocate_on_host(count * sizeof(T))).get());
  }

  void append(const Operation& operation, bool fixed = false);

  /// No later Gemm is done in 8 bits.
  void stop_quantising() { quantises_ = false; }

  [[nodiscard]] Value gemm(const Value& in, const Layer& layer, Activation activation = Activation::none);
  [[nodiscard]] Value gemm(const Value& in, const Layer& layer, const Value& residual,
                           Activation activation = Activation::none);
  [[nodiscard]] Value norm(const Value& in, const Layer& layer, float epsilon, bool then_gelu = false);
  /// A published norm and then a GEMM, which a device may do as one. The layer is the published one unless `make` is
  /// given.
  [[nodiscard]] Value normed_gemm(const Value& in, const std::string& norm_name, float epsilon, const std::string& key,
                                  Activation activation = Activation::none, const WeightCache::Make& make = {});
  /// `how` gives all but the tensors that are named here, the batch and the output.
  [[nodiscard]] Value attend(const Value& queries, const Value& keys, const Value& values, Attention how);
  [[nodiscard]] Value add(const Value& in, const Value& table);
  /// The table once for each picture of the batch.
  [[nodiscard]] Value repeat(const Value& table);
  /// The layer's inputs are as Im2col lays them out.
  [[nodiscard]] Value convolve(const Value& in, const Layer& layer, int kernel, int step,
                               Activation activation = Activation::none, const Value& residual = {});
  [[nodiscard]] Value enlarge(const Value& in, const Value& detail);
  /// Floats on the host, which hold the value once the program has run.
  [[nodiscard]] Tensor exported(const Value& in);

  /// The side of the square pictures that a value holds.
  [[nodiscard]] int side_of(const Value& value) const;

  /// The operations since the last call. A plan for several pictures throws DeviceMemoryError unless it leaves
  /// `spare_bytes` free.
  [[nodiscard]] std::unique_ptr<Program> compile();
  /// Forgets those operations instead.
  void discard();

 private:
  /// The operation that fills `out`.
  [[nodiscard]] Gemm product(const Value& in, const Layer& layer, const Value& residual, const Value& out,
                             Activation activation);
  [[nodiscard]] Sides sides_of(const Value& value) const;

  Device& device_;
  WeightCache& cache_;
  int batch_;
  bool quantises_ = true;
  std::multimap<std::size_t, Buffer> reusable_;  ///< By size.
  std::vector<Buffer> kept_;
  std::vector<Operation> once_;
  std::vector<Operation> operations_;
};

}  // namespace saccade::nn
