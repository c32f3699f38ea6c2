#include "core/detection/yunet/yunet.hpp"

#include <array>
#include <bit>
#include <string>
#include <utility>

#include "core/detection/yunet/faces.hpp"
#include "core/detection/yunet/operations.hpp"

namespace saccade::yunet {
namespace {

using nn::Affine;
using nn::Matrix;
using nn::Plan;
using nn::Value;
using nn::Weights;

/// A pointwise convolution, NAME.conv1, and then a depthwise one, NAME.conv2.
struct Unit {
  const char* name;
  int outputs;
};

constexpr auto units = std::to_array<Unit>({{"backbone.model0.conv2", 16},
                                            {"backbone.model1.conv1", 16},
                                            {"backbone.model1.conv2", 32},
                                            {"backbone.model2.conv1", 32},
                                            {"backbone.model2.conv2", 64},
                                            {"backbone.model3.conv1", 64},
                                            {"backbone.model3.conv2", 64},
                                            {"backbone.model4.conv1", 64},
                                            {"backbone.model4.conv2", 64},
                                            {"backbone.model5.conv1", 64},
                                            {"backbone.model5.conv2", 64},
                                            {"neck.lateral_convs.2", 64},
                                            {"neck.lateral_convs.1", 64},
                                            {"neck.lateral_convs.0", 64}});
/// In the order of Result. The landmarks' head is left out.
constexpr auto heads = std::to_array<Unit>({{"cls", 1}, {"obj", 1}, {"bbox", 4}});
constexpr int grid_count = 3;
constexpr int finest_cell = 8;
constexpr int coarsest_cell = 32;
constexpr int wide = 64;

std::string head_name(const Unit& head, int grid) {
  return std::string("bbox_head.multi_level_") + head.name + "." + std::to_string(grid);
}

/// The file is known to the byte, so it is not parsed. In ONNX, a tensor's name is its field 8 and its numbers are
/// field 9, each after a length in groups of seven bits.
nn::TensorIndex find_tensors(std::string_view bytes) {
  nn::TensorIndex index;
  const auto find = [&](const std::string& name, int rows, int columns) {
    const std::string fields = std::string{8 << 3 | 2, static_cast<char>(name.size())} + name + char{9 << 3 | 2};
    const std::uint64_t length = sizeof(float) * rows * columns;
    const std::uint64_t offset = bytes.find(fields) + fields.size() + (std::bit_width(length) + 6) / 7;
    return nn::StoredTensor{false, {rows, columns}, offset, length};
  };
  // A convolution into which a batch norm has been folded has a number for a name.
  const auto add = [&](const std::string& name, int outputs, int inputs, int number = 0) {
    index[name + ".weight"] = find(number > 0 ? std::to_string(number) : name + ".weight", outputs, inputs);
    index[name + ".bias"] = find(number > 0 ? std::to_string(number + 1) : name + ".bias", 1, outputs);
  };
  int number = 420;
  int inputs = Stem::channels;
  add("stem", inputs, 27, number);
  for (const auto& [name, outputs] : units) {
    add(name + std::string(".conv1"), outputs, std::exchange(inputs, outputs));
    add(name + std::string(".conv2"), outputs, 9, number += 3);
  }
  for (int grid = 0; grid < grid_count; ++grid) {
    for (const Unit& head : heads) {
      add(head_name(head, grid) + ".conv1", head.outputs, wide);
      add(head_name(head, grid) + ".conv2", head.outputs, 9);
    }
  }
  return index;
}

/// As the operations take a layer: a row for each input, and then the bias.
Matrix by_input(const Affine& layer) { return nn::stacked({transposed(layer.weight), layer.bias}); }

Value published_layer(Plan& plan, const std::string& name) {
  return plan.table(name, [&](Weights& weights) { return by_input(weights.affine(name)); });
}

Value pointwise_of(Plan& plan, int unit) { return published_layer(plan, units.at(unit).name + std::string(".conv1")); }

/// The heads' convolutions of that name as one, which has so many outputs.
Affine joined_heads(Weights& weights, int grid, const char* convolution, int outputs) {
  std::vector<Affine> parts;
  parts.reserve(heads.size());
  for (const Unit& head : heads) parts.push_back(weights.affine(head_name(head, grid) + convolution));
  return nn::block_diagonal({side_by_side(parts)}, outputs);
}

/// A unit halfway: after its pointwise convolution.
struct Begun {
  int unit;
  Value value;
};

/// Finishes a unit, and applies another pointwise convolution.
template <int inputs, int outputs, int step = 1>
Value carry(Plan& plan, const Begun& from, const Value& pointwise) {
  const Value depthwise = published_layer(plan, units.at(from.unit).name + std::string(".conv2"));
  Value out = plan.make_pictures(from.value.sides.over(step), outputs);
  plan.append(Separable<inputs, outputs, step>{from.value, from.value.sides, depthwise, pointwise, out});
  return out;
}

template <int inputs, int outputs, int step = 1>
Begun begin_next(Plan& plan, const Begun& from) {
  return {from.unit + 1, carry<inputs, outputs, step>(plan, from, pointwise_of(plan, from.unit + 1))};
}

/// The neck's next unit reads the sum of two others, one of them enlarged. Its convolution is applied to each instead.
Begun begin_merged(Plan& plan, const Begun& coarse, const Begun& fine) {
  const int unit = coarse.unit + 1;
  const std::string name = units.at(unit).name + std::string(".conv1");
  const Value unbiased = plan.table(name + " without its bias", [&](Weights& weights) {
    return by_input({weights.matrix(name + ".weight"), {1, wide}});
  });
  const Value smaller = carry<wide, wide>(plan, coarse, unbiased);
  return {unit, plan.enlarge(smaller, carry<wide, wide>(plan, fine, pointwise_of(plan, unit)))};
}

Grid plan_head(Plan& plan, const Begun& neck, int grid, int level) {
  const std::string name = "heads " + std::to_string(grid);
  const Value pointwise = plan.table(
      name, [&](Weights& weights) { return by_input(joined_heads(weights, grid, ".conv1", 2 * pack_size)); });
  const nn::Layer kernels = plan.layer(name + " depthwise", [&](Weights& weights) {
    const Affine joined = joined_heads(weights, grid, ".conv2", pack_size);
    return Affine{transposed(joined.weight), joined.bias};
  });
  const Value begun = plan.slice(carry<wide, 2 * pack_size>(plan, neck, pointwise), 0, pack_size);
  const Value cells = plan.make_pictures(begun.sides, pack_size);
  plan.append(nn::Depthwise<3>{begun, kernels.weight, kernels.bias, cells, begun.sides});
  return {plan.exported(cells), cells.sides.width, finest_cell << grid, level};
}

Begun plan_stem(Plan& plan, const tracking::Pyramid& frame, int level) {
  Sides sides(frame.width, frame.height);
  Pixel* pixels = frame.pixels + frame.pixels_before(level);
  if (level < 0) {
    sides = sides.times(2);
    pixels = plan.reserve<Pixel>(sides.area());
    plan.append(Resample{detection::whole_frame(frame, sides), pixels, sides});
  } else {
    sides = {frame.width >> level, frame.height >> level};
  }
  const Value out = plan.make_pictures(sides.over(coarsest_cell).times(coarsest_cell / 2), Stem::channels);
  plan.append(Stem{pixels, sides, published_layer(plan, "stem"), pointwise_of(plan, 0), out, out.sides});
  return {0, out};
}

class Yunet final : public detection::Network {
 public:
  void plan(Plan& plan, const tracking::Pyramid& frame) override {
    grids_.clear();
    for (const int level : levels_for(frame)) {
      Begun x = begin_next<16, 16, 2>(plan, plan_stem(plan, frame, level));
      x = begin_next<16, 32>(plan, x);
      x = begin_next<32, 32>(plan, x);
      x = begin_next<32, wide>(plan, x);
      std::array<Begun, grid_count> stages{};
      for (Begun& stage : stages) stage = x = begin_next<wide, wide>(plan, begin_next<wide, wide, 2>(plan, x));
      for (int grid = grid_count - 1; grid >= 0; --grid) {
        x = grid == grid_count - 1 ? begin_next<wide, wide>(plan, x) : begin_merged(plan, x, stages.at(grid));
        grids_.push_back(plan_head(plan, x, grid, level));
      }
    }
  }

  [[nodiscard]] std::vector<Detection> detections() const override { return faces_in(grids_); }

 private:
  std::vector<Grid> grids_;
};

}  // namespace

const nn::PublishedFile published_file{"YuNet", 0, 232'589, 0xB81ADC5EAFB63CD3, find_tensors};

std::unique_ptr<detection::Network> make_network() { return std::make_unique<Yunet>(); }

}  // namespace saccade::yunet
