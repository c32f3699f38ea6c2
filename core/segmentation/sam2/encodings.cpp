#include "core/segmentation/sam2/encodings.hpp"

#include <algorithm>
#include <cmath>

namespace saccade::sam2 {
namespace {

using tracking::pi;

/// The rate of a wave that lies `share` of the way from the quickest to the slowest.
float wave_rate(float share) { return std::pow(10000.0F, -share); }

/// What each of `count` samples adds to each of `side`, in bicubic interpolation with Keys's a = -0.75.
Matrix cubic_shares(int side, int count) {
  Matrix shares(side, count);
  for (int to = 0; to < side; ++to) {
    const float exact = (static_cast<float>(to) + 0.5F) * static_cast<float>(count) / static_cast<float>(side) - 0.5F;
    const int first = static_cast<int>(std::floor(exact)) - 1;
    for (int from = first; from < first + 4; ++from) {
      const float x = std::abs(exact - static_cast<float>(from));
      shares(to, std::clamp(from, 0, count - 1)) +=
          x <= 1 ? (1.25F * x - 2.25F) * x * x + 1 : -0.75F * (((x - 5) * x + 8) * x - 4);
    }
  }
  return shares;
}

}  // namespace

Matrix patch_places(Weights& weights, int side) {
  constexpr int coarse = 7;
  constexpr int tile = 8;
  const std::vector<float> whole = weights.matrix("vision_encoder.backbone.pos_embed").values;
  const std::vector<float> tiled = weights.matrix("vision_encoder.backbone.pos_embed_window").values;
  const int channels = static_cast<int>(tiled.size()) / (tile * tile);
  const Matrix shares = cubic_shares(side, coarse);
  const Matrix widened(coarse, side * channels, [&](int y, int at) {
    float sum = 0;
    for (int x = 0; x < coarse; ++x) sum += shares(at / channels, x) * whole[(at % channels * coarse + y) * coarse + x];
    return sum;
  });
  Matrix places = multiplied(shares, widened);  // A row for each of the picture's.
  places.rows = side * side;
  places.columns = channels;
  for (int at = 0; at < places.rows; ++at) {
    const float* in_tile = &tiled[at / side % tile * tile + at % tile];
    for (int channel = 0; channel < channels; ++channel) places(at, channel) += in_tile[channel * tile * tile];
  }
  return places;
}

Matrix sine_places(int side, int channels) {
  return {side * side, channels, [&](int at, int channel) {
            const int place = 1 + (channel < channels / 2 ? at / side : at % side);
            const int wave = channel % (channels / 2) / 2;
            const float angle = 2 * pi * static_cast<float>(place) / static_cast<float>(side) *
                                wave_rate(static_cast<float>(4 * wave) / static_cast<float>(channels));
            return channel % 2 == 0 ? std::sin(angle) : std::cos(angle);
          }};
}

Matrix rotary_turns(CropShape shape) {
  const int side = shape.token_side();
  constexpr int waves = feature_channels / 4;
  return {shape.tokens(), feature_channels, [&](int at, int channel) {
            const int pair = channel / 2;
            const int place = pair < waves ? at % side : at / side;
            const float angle = static_cast<float>(place) * wave_rate(static_cast<float>(pair % waves) / waves);
            return channel % 2 == 0 ? std::cos(angle) : std::sin(angle);
          }};
}

Matrix pointer_ages(Weights& weights, int count) {
  constexpr int half = feature_channels / 2;
  const Matrix waves(count, feature_channels, [](int age, int channel) {
    const int wave = channel % half / 2;
    const float angle =
        static_cast<float>(age) / (memory_pointers - 1) * wave_rate(static_cast<float>(2 * wave) / half);
    return channel < half ? std::sin(angle) : std::cos(angle);
  });
  return applied(weights.affine("temporal_positional_encoding_projection_layer"), waves);
}

Matrix memory_places(Weights& weights, CropShape shape) {
  const Matrix places = sine_places(shape.token_side(), memory_channels);
  const Matrix times = weights.matrix("memory_temporal_positional_encoding");
  const Matrix ages = pointer_ages(weights, memory_pointers);
  return {shape.memory_rows(), memory_channels, [&](int row, int channel) {
            const int entry = row / shape.tokens();
            if (entry == memory_entries) return ages(row % shape.tokens() / pointer_rows, channel);
            // The last of the learned times is the prompted frame's.
            return places(row % shape.tokens(), channel) + times(entry == 0 ? times.rows - 1 : entry - 1, channel);
          }};
}

Matrix fourier_places(const Matrix& frequencies, std::span<const tracking::Vec2> places) {
  return {static_cast<int>(places.size()), 2 * frequencies.columns, [&](int at, int channel) {
            const int wave = channel % frequencies.columns;
            const float angle =
                2 * pi *
                ((2 * places[at].x - 1) * frequencies(0, wave) + (2 * places[at].y - 1) * frequencies(1, wave));
            return channel == wave ? std::sin(angle) : std::cos(angle);
          }};
}

Matrix fourier_grid(const Matrix& frequencies, int side) {
  const auto middle = [&](int at) { return (static_cast<float>(at) + 0.5F) / static_cast<float>(side); };
  std::vector<tracking::Vec2> places(static_cast<std::size_t>(side) * side);
  for (int at = 0; at < side * side; ++at) places[at] = {middle(at % side), middle(at / side)};
  return fourier_places(frequencies, places);
}

}  // namespace saccade::sam2
