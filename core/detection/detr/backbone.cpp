#include <algorithm>
#include <array>
#include <cmath>

#include "core/detection/detr/operations.hpp"
#include "core/detection/detr/parts.hpp"
#include "core/detection/network.hpp"

namespace saccade::detr {
namespace {

using namespace nn;

constexpr std::array blocks_of_stages{3, 4, 6, 3};

/// A short side of 800, unless the long one would then pass 1333.
Sides trained_sides(const tracking::Pyramid& frame) {
  const double scale =
      std::min(800.0 / std::min(frame.width, frame.height), 1333.0 / std::max(frame.width, frame.height));
  const auto scaled = [&](int side) { return std::max(static_cast<int>(std::lround(scale * side)), 1); };
  return {scaled(frame.width), scaled(frame.height)};
}

/// A convolution and the batch norm after it, as one.
Affine folded(Weights& weights, const std::string& convolution, const std::string& norm) {
  const std::string backbone = "model.backbone.conv_encoder.model.";
  Affine result{weights.matrix(backbone + convolution + ".weight"), weights.matrix(backbone + norm + ".bias")};
  const Matrix gain = weights.matrix(backbone + norm + ".weight");
  const Matrix mean = weights.matrix(backbone + norm + ".running_mean");
  const Matrix variance = weights.matrix(backbone + norm + ".running_var");
  for (int output = 0; output < result.weight.rows; ++output) {
    const float scale = gain(0, output) / std::sqrt(variance(0, output) + 1e-5F);
    result.bias(0, output) -= scale * mean(0, output);
    for (int input = 0; input < result.weight.columns; ++input) result.weight(output, input) *= scale;
  }
  return result;
}

/// The first convolution, of 7x7 pixels with a step of 2, as one of 4x4 blocks.
Affine over_blocks(Weights& weights) {
  const Affine published = folded(weights, "conv1", "bn1");
  return {{published.weight.rows, 4 * 4 * Blocks::channels,
           [&](int output, int input) {
             const int block = input / Blocks::channels;
             const int pixel = input % Blocks::channels / 4;
             const int channel = input % 4;
             const int x = 2 * (block % 4) + pixel % 2 - 1;
             const int y = 2 * (block / 4) + pixel / 2 - 1;
             return channel < 3 && x >= 0 && y >= 0 ? published.weight(output, (channel * 7 + y) * 7 + x) : 0;
           }},
          published.bias};
}

Value stem(Plan& plan, const tracking::Pyramid& frame) {
  const Sides sides = trained_sides(frame);
  const Value blocks = plan.make_pictures(sides.over(2), Blocks::channels);
  plan.append(Blocks{detection::whole_frame(frame, sides), sides, blocks});
  const Value first = plan.convolve(blocks, plan.layer("stem", over_blocks), 4, 1, Activation::relu);
  Value pooled = plan.make_pictures(first.sides.over(2), first.columns);
  plan.append(Pool<3>{first, pooled, first.sides});
  return pooled;
}

Value bottleneck(Plan& plan, const Value& x, const std::string& name, bool widens, int step) {
  const auto layer = [&](const char* convolution, const char* norm, int kernel = 1) {
    return plan.layer(name + convolution, [&](Weights& weights) {
      Affine made = folded(weights, name + convolution, name + norm);
      return kernel == 1 ? made : as_gemm(made, kernel, made.weight.columns / (kernel * kernel));
    });
  };
  Value inner = plan.gemm(x, layer("conv1", "bn1"), Activation::relu);
  inner = plan.convolve(inner, layer("conv2", "bn2", 3), 3, step, Activation::relu);
  const Value shortcut = widens ? plan.convolve(x, layer("downsample.0", "downsample.1"), 1, step) : x;
  return plan.gemm(inner, layer("conv3", "bn3"), shortcut, Activation::relu);
}

}  // namespace

Value encode_frame(Plan& plan, const tracking::Pyramid& frame) {
  Value x = stem(plan, frame);
  for (std::size_t stage = 0; stage < blocks_of_stages.size(); ++stage) {
    for (int block = 0; block < blocks_of_stages[stage]; ++block) {
      const std::string name = "layer" + std::to_string(stage + 1) + "." + std::to_string(block) + ".";
      x = bottleneck(plan, x, name, block == 0, block == 0 && stage > 0 ? 2 : 1);
    }
  }
  return x;
}

}  // namespace saccade::detr
