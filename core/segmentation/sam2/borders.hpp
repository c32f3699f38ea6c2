#pragma once

#include "core/nn/elementwise.hpp"
#include "core/nn/imagenet.hpp"
#include "core/segmentation/sam2/shapes.hpp"

// The operations at the network's borders: pixels in, masks out, and the memory. They are run as those of
// elementwise.hpp are.
namespace saccade::sam2 {

/// Samples each request's crop and normalises it as the network was trained, with zero beyond the frame. A row of
/// `out` holds the red, green and blue of 4x4 pixels.
struct Crop {
  static constexpr int channels = 4 * 4 * 3;
  const CropRequest* requests;
  Tensor out;
  int side;  ///< The side of a picture in `out`.

  [[nodiscard]] SACCADE_HD int items() const { return 2 * out.rows; }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const Place block = Place::of(item / 2, side);
    const tracking::Sampler crop = requests[block.picture].crop;
    Pack packs[3];
    unrolled<pack_size>([&](int pixel) {
      const int x = 4 * block.x + pixel % 4;
      const int y = 4 * block.y + 2 * (item % 2) + pixel / 4;
      const Pixel colour = crop(x, y).colour;
      unrolled<3>([&](int channel) {
        const int at = 3 * pixel + channel;
        packs[at / pack_size][at % pack_size] = crop.in_frame(x, y) ? nn::as_for_imagenet(colour, channel) : 0;
      });
    });
    unrolled<3>([&](int pack) { out.store<Number>(item / 2, 3 * (item % 2) + pack, packs[pack]); });
  }
};

/// Gathers each request's memory into `values`, and into `keys` with the encoding of where and when it was seen.
struct Recollect {
  const CropRequest* requests;
  Tensor places;  ///< For each row of a memory, but for the first pointer's,
  Tensor ages;    ///< which has a row here for each age.
  Tensor values;
  Tensor keys;
  CropShape shape;

  [[nodiscard]] SACCADE_HD int items() const { return values.rows * values.packs(); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const int row = item / values.packs();
    const int pack = item % values.packs();
    const int tokens = shape.tokens();
    const CropRequest& request = requests[row / shape.memory_rows()];
    const int at = row % shape.memory_rows();
    const int past_entries = at - memory_entries * tokens;
    const bool is_entry = past_entries < 0;
    const void* kept = is_entry ? request.entries[at / tokens] : request.pointers[past_entries / pointer_rows];
    const Pack value = Tensor{const_cast<void*>(kept), 0, memory_channels, memory_channels}.load<Number>(
        is_entry ? at % tokens : past_entries % pointer_rows, pack);
    const bool is_first_pointer = !is_entry && past_entries < pointer_rows;
    values.store<Number>(row, pack, value);
    keys.store<Number>(
        row, pack, value + (is_first_pointer ? ages.load<Number>(request.age, pack) : places.load<Number>(at, pack)));
  }
};

/// The decoder's last step: each pixel's features against each candidate's kernel. It also reads the scores off.
struct DrawMasks {
  static constexpr int channels = 32;
  /// The order of the decoder's outputs, each of which has `channels` columns of `heads`.
  enum Head : std::uint8_t { visibility, quality, first_kernel, head_count = first_kernel + candidates };

  Enlarge features;  ///< Whose `out` is not used.
  Tensor heads;      ///< A row for each picture.
  Scores* scores;
  std::int8_t* logits;  ///< By picture, candidate, row and column.

  [[nodiscard]] SACCADE_HD int items() const { return features.detail.rows; }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const int pixels = 4 * features.sides.area();
    const int picture = item / pixels;
    float sums[candidates] = {};
    unrolled<channels / pack_size>([&](int pack) {
      Pack values = features.value<Number>(item, pack);
      for (float& value : values.value) value = gelu(value);
      unrolled<candidates>([&](int candidate) {
        const Pack kernel = heads.load<Number>(picture, (first_kernel + candidate) * channels / pack_size + pack);
        unrolled<pack_size>([&](int lane) { sums[candidate] += values[lane] * kernel[lane]; });
      });
    });
    unrolled<candidates>([&](int candidate) {
      logits[(picture * candidates + candidate) * pixels + item % pixels] =
          static_cast<std::int8_t>(rintf(clamp(sums[candidate] * logit_steps, -127.0F, 127.0F)));
    });
    if (item % pixels != 0) return;
    const Pack qualities = heads.load<Number>(picture, quality * channels / pack_size);
    unrolled<candidates>(
        [&](int candidate) { scores[picture].quality[candidate] = 1 / (1 + expf(-qualities[candidate])); });
    scores[picture].visible = heads.load<Number>(picture, visibility)[0];
  }
};

/// The first layer of the memory's mask encoder, on logits that it enlarges as it reads them: a 3x3 convolution with
/// a step of 2, a norm and GELU. It has four channels, and fills the pack with zeros.
struct EmbedMask {
  static constexpr int channels = 4;
  /// The rows of `layer`, after one for each tap.
  enum LayerRow : std::uint8_t { bias = 9, norm_gain, norm_bias, row_count };

  const MemoryRequest* requests;
  const std::int8_t* logits;  ///< By picture, row and column.
  Tensor layer;
  Tensor out;  ///< Its pictures have half the side of the crop.
  CropShape shape;

  [[nodiscard]] SACCADE_HD int items() const { return out.rows; }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const Place to = Place::of(item, shape.side / 2);
    Pack sum = layer.load<Number>(bias, 0);
    unrolled<9>([&](int tap) {
      const Place from{0, 2 * to.x - 1 + tap % 3, 2 * to.y - 1 + tap / 3};
      const float value = from.inside(shape.side) ? mask_at(to.picture, from.x, from.y) : 0;
      const Pack weights = layer.load<Number>(tap, 0);
      unrolled<channels>([&](int lane) { sum[lane] += value * weights[lane]; });
    });
    const float mean = (sum[0] + sum[1] + sum[2] + sum[3]) / channels;
    float variance = 1e-6F;
    unrolled<channels>([&](int lane) { variance += square(sum[lane] - mean) / channels; });
    const Pack gains = layer.load<Number>(norm_gain, 0);
    const Pack biases = layer.load<Number>(norm_bias, 0);
    const float scale = 1 / sqrtf(variance);
    Pack result{};
    unrolled<channels>([&](int lane) { result[lane] = gelu((sum[lane] - mean) * scale * gains[lane] + biases[lane]); });
    out.store<Number>(item, 0, result);
  }

  /// From -10 outside the mask to 10 inside.
  [[nodiscard]] SACCADE_HD float mask_at(int picture, int x, int y) const {
    const int side = shape.logit_side();
    const auto place = [&](int at) {
      return clamp((static_cast<float>(at) + 0.5F) / logit_stride - 0.5F, 0.0F, static_cast<float>(side) - 1.001F);
    };
    const int left = static_cast<int>(place(x));
    const int top = static_cast<int>(place(y));
    const auto in_row = [&](int row) {
      const std::int8_t* pair = logits + (picture * side + row) * side + left;
      return mix<float>(pair[0], pair[1], place(x) - static_cast<float>(left));
    };
    const float logit = mix(in_row(top), in_row(top + 1), place(y) - static_cast<float>(top)) / logit_steps;
    if (requests[picture].sure) return logit > 0 ? 10 : -10;
    return 20 / (1 + expf(-logit)) - 10;
  }
};

/// Writes each request's entry, and its candidate's pointer, to where it says.
struct Remember {
  static constexpr int packs = memory_channels / pack_size;
  const MemoryRequest* requests;
  Tensor entries;
  Tensor pointers;  ///< A pointer for each of the decoder's tokens.
  int batch;

  [[nodiscard]] SACCADE_HD int items() const { return (entries.rows + batch * pointer_rows) * packs; }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const int entry_rows = entries.rows / batch;
    const int rows = entry_rows + pointer_rows;
    const int picture = item / (rows * packs);
    const int at = item % (rows * packs);
    const MemoryRequest& request = requests[picture];
    if (request.entry == nullptr) return;
    if (const int pack = at - entry_rows * packs; pack >= 0) {
      const int tokens = pointers.rows / batch;
      const int token = picture * tokens + DrawMasks::first_kernel + request.candidate;
      Tensor{request.pointer}.store<Number>(0, pack, pointers.load<Number>(token, pack));
    } else {
      Tensor{request.entry}.store<Number>(0, at, entries.load<Number>(picture * entry_rows + at / packs, at % packs));
    }
  }
};

}  // namespace saccade::sam2
