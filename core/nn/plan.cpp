#include "core/nn/plan.hpp"

#include <cmath>
#include <utility>

namespace saccade::nn {

Layer WeightCache::layer(Device& device, const std::string& key, const Make& make) {
  std::unique_lock lock(mutex_);
  Entry& entry = layers_[{device.memory_space(), key}];
  lock.unlock();
  const std::scoped_lock making(entry.making);
  if (entry.layer) return *entry.layer;
  const auto upload = [&](const Matrix& matrix) {
    const Buffer buffer = matrix.values.empty() ? nullptr : device.upload(matrix);
    return Value{{buffer.get(), matrix.rows, matrix.columns, matrix.columns}, buffer, true};
  };
  const Affine made = make(weights_);
  return entry.layer.emplace(Layer{upload(made.weight), upload(made.bias)});
}

const void* WeightCache::quantised(Device& device, const Tensor& weight) {
  const std::scoped_lock lock(mutex_);
  Buffer& made = quantised_[weight.data];
  if (!made) made = device.quantise(weight);
  return made.get();
}

Layer Plan::layer(const std::string& name) {
  return layer(name, [&](Weights& weights) { return weights.affine(name); });
}

Layer Plan::layer(const std::string& key, const WeightCache::Make& make) { return cache_.layer(device_, key, make); }

Value Plan::table(const std::string& key, const std::function<Matrix(Weights&)>& make) {
  return layer(key, [&](Weights& weights) { return Affine{make(weights)}; }).weight;
}

Value Plan::make(int rows, int columns, bool fixed) {
  const std::size_t bytes = static_cast<std::size_t>(rows) * columns * device_.number_bytes();
  Buffer buffer;
  if (fixed) {
    buffer = kept_.emplace_back(device_.allocate(bytes));
  } else {
    auto unused = reusable_.lower_bound(bytes);
    while (unused != reusable_.end() && unused->second.use_count() > 1) ++unused;
    if (unused == reusable_.end()) unused = reusable_.emplace(bytes, device_.allocate(bytes));
    buffer = unused->second;
  }
  return {{buffer.get(), rows, columns, columns}, buffer, fixed};
}

Value Plan::make_pictures(Sides sides, int channels) {
  Value value = make(batch_ * sides.area(), channels);
  value.sides = sides;
  return value;
}

Value Plan::slice(Value value, int first_column, int columns) const {
  value.data = static_cast<std::byte*>(value.data) + first_column * device_.number_bytes();
  value.columns = columns;
  return value;
}

void Plan::append(const Operation& operation, bool fixed) { (fixed ? once_ : operations_).push_back(operation); }

Value Plan::gemm(const Value& in, const Layer& layer, Activation activation) { return gemm(in, layer, {}, activation); }

Value Plan::gemm(const Value& in, const Layer& layer, const Value& residual, Activation activation) {
  const bool fixed = in.fixed && (residual.data == nullptr || residual.fixed);
  Value out = make(in.rows, layer.weight.rows, fixed);
  out.sides = in.sides;
  append(product(in, layer, residual, out, activation), fixed);
  return out;
}

Gemm Plan::product(const Value& in, const Layer& layer, const Value& residual, const Value& out,
                   Activation activation) {
  const void* quantised = quantises_ && !out.fixed ? cache_.quantised(device_, layer.weight) : nullptr;
  return {in, layer.weight, layer.bias, residual, out, activation, quantised};
}

Value Plan::norm(const Value& in, const Layer& layer, float epsilon, bool then_gelu) {
  Value out = make(in.rows, in.columns, in.fixed);
  append(Norm{in, layer.weight, layer.bias, out, epsilon, then_gelu}, in.fixed);
  return out;
}

Value Plan::normed_gemm(const Value& in, const std::string& norm_name, float epsilon, const std::string& key,
                        Activation activation, const WeightCache::Make& make) {
  const auto plain = [&](Weights& weights) { return make ? make(weights) : weights.affine(key); };
  if (!device_.folds_norms()) return gemm(norm(in, layer(norm_name), epsilon), layer(key, plain), activation);
  const Layer folded = layer(key + " after its norm",
                             [&](Weights& weights) { return after_norm(weights.affine(norm_name), plain(weights)); });
  Value out = gemm(in, folded, activation);
  std::get<Gemm>((out.fixed ? once_ : operations_).back()).norm_epsilon = epsilon;
  return out;
}

Value Plan::attend(const Value& queries, const Value& keys, const Value& values, Attention how) {
  const bool fixed = queries.fixed && keys.fixed && values.fixed && how.residual.data == nullptr;
  Value out = make(queries.rows, values.columns, fixed);
  how.queries = queries;
  how.keys = keys;
  how.values = values;
  how.out = out;
  how.batch = batch_;
  append(how, fixed);
  return out;
}

Value Plan::add(const Value& in, const Value& table) {
  Value out = make(in.rows, in.columns, in.fixed);
  append(Add{in, table, out}, in.fixed);
  return out;
}

Value Plan::repeat(const Value& table) {
  if (batch_ == 1) return table;
  Value out = make(batch_ * table.rows, table.columns, true);
  append(Add{{}, table, out}, true);
  return out;
}

Value Plan::convolve(const Value& in, const Layer& layer, int kernel, int step, Activation activation,
                     const Value& residual) {
  if (kernel == 1 && step == 1) return gemm(in, layer, residual, activation);
  const Value patches = make_pictures(sides_of(in).over(step), in.columns * kernel * kernel);
  Value out = make_pictures(patches.sides, layer.weight.rows);
  append(Convolution{{in, patches, sides_of(in), kernel, step}, product(patches, layer, residual, out, activation)});
  return out;
}

Value Plan::enlarge(const Value& in, const Value& detail) {
  Value out = make_pictures(sides_of(detail), detail.columns);
  append(Enlarge{in, detail, out, sides_of(in)});
  return out;
}

Tensor Plan::exported(const Value& in) {
  const Tensor out{reserve_on_host<float>(in.rows * in.columns), in.rows, in.columns, in.columns};
  append(Export{in, out});
  return out;
}

Sides Plan::sides_of(const Value& value) const { return value.sides.area() > 0 ? value.sides : side_of(value); }

int Plan::side_of(const Value& value) const { return static_cast<int>(std::lround(std::sqrt(value.rows / batch_))); }

std::unique_ptr<Program> Plan::compile() {
  if (batch_ > 1) static_cast<void>(device_.allocate(spare_bytes));
  if (!once_.empty()) {
    const std::unique_ptr<Program> once = device_.compile(std::exchange(once_, {}));
    once->run({});
    device_.wait();
  }
  return device_.compile(std::exchange(operations_, {}));
}

void Plan::discard() {
  once_.clear();
  operations_.clear();
}

}  // namespace saccade::nn
