#include "core/nn/plan.hpp"

#include <cmath>
#include <utility>

namespace saccade::nn {

Layer WeightCache::layer(Device& device, const std::string& key, const Make& make) {
  const std::scoped_lock lock(mutex_);
  const std::pair place(device.memory_space(), key);
  if (const auto found = layers_.find(place); found != layers_.end()) return found->second;
  const auto upload = [&](const Matrix& matrix) {
    const Buffer buffer = matrix.values.empty() ? nullptr : device.upload(matrix);
    return Value{{buffer.get(), matrix.rows, matrix.columns, matrix.columns}, buffer, true};
  };
  const Affine made = make(weights_);
  return layers_[place] = {upload(made.weight), upload(made.bias)};
}

const void* WeightCache::quantised(Device& device, const Tensor& weight) {
  const std::scoped_lock lock(mutex_);
  Buffer& made = quantised_[weight.data];
  if (!made) made = device.quantise(weight);
  return made.get();
}

Matrix WeightCache::matrix(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return weights_.matrix(name);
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

Value Plan::slice(Value value, int first_column, int columns) const {
  value.data = static_cast<std::byte*>(value.data) + first_column * device_.number_bytes();
  value.columns = columns;
  return value;
}

void Plan::append(const Operation& operation, bool fixed) { (fixed ? once_ : operations_).push_back(operation); }

Value Plan::gemm(Gemm operation, bool fixed) {
  Value out = make(operation.in.rows, operation.weight.rows, fixed);
  operation.out = out;
  if (!fixed) operation.quantised = cache_.quantised(device_, operation.weight);
  append(operation, fixed);
  return out;
}

Value Plan::gemm(const Value& in, const Layer& layer, Activation activation) {
  return gemm({in, layer.weight, layer.bias, {}, {}, activation}, in.fixed);
}

Value Plan::gemm(const Value& in, const Layer& layer, const Value& residual) {
  return gemm({in, layer.weight, layer.bias, residual, {}}, in.fixed && residual.fixed);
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
  return gemm({in, folded.weight, folded.bias, {}, {}, activation, nullptr, epsilon}, in.fixed);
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

Value Plan::im2col(const Value& in, int kernel, int step) {
  Value out = make(in.rows / (step * step), in.columns * kernel * kernel);
  append(Im2col{in, out, side_of(in), kernel, step});
  return out;
}

Value Plan::enlarge(const Value& in, const Value& detail) {
  Value out = make(detail.rows, detail.columns);
  append(Enlarge{in, detail, out, side_of(in)});
  return out;
}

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
