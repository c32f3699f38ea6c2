#include <algorithm>

#include "core/segmentation/sam2/borders.hpp"
#include "core/segmentation/selector.hpp"
#include "crop_shape.hpp"
#include "support/device_fixture.hpp"

// The operations at the network's borders, against the plain formula on each backend.
namespace saccade::test {
namespace {

using namespace segmentation;
using namespace sam2;

class Borders : public DeviceTest {};
SACCADE_TEST_ON_BOTH_BACKENDS(Borders);

TEST_P(Borders, CropNormalisesTheFrameAndIsZeroBeyondIt) {
  // The colours are planes, which bilinear sampling gives exactly.
  const auto level = [](double x, double y, int channel) {
    return std::array{4 * x, 6 * y, 200 - 2 * x - 2 * y}[channel];
  };
  const tracking::Pyramid frame{on_host<Pixel>(40 * 30), 40, 30, 1};
  for (int at = 0; at < 40 * 30; ++at) {
    const int y = at / 40;
    const auto byte = [&](int channel) { return static_cast<int>(level(at % 40, y, channel)); };
    frame.pixels[at] = make_pixel(byte(0), byte(1), byte(2));
  }
  const std::array crops{Box{4, 6, 16, 8}, Box{-8, 10, 32, 32}};
  auto* requests = on_host<CropRequest>(2);
  for (int index = 0; index < 2; ++index) requests[index].crop = sampler_for(frame, crops[index], 32);
  const Tensor out = poisoned(2 * 64, Crop::channels);
  run(Crop{requests, out, 8});
  const auto expected = [&](int row, int column) {
    const Box& crop = crops[row / 64];
    const int across = row % 8 * 4 + column / 3 % 4;
    const int down = row / 8 % 8 * 4 + column / 12;
    const double x = crop.x + (across + 0.5) * crop.width / 32 - 0.5;
    const double y = crop.y + (down + 0.5) * crop.height / 32 - 0.5;
    if (x <= -1 || y >= 30) return 0.0;
    return (level(x, y, column % 3) / 255 - std::array{0.485, 0.456, 0.406}[column % 3]) /
           std::array{0.229, 0.224, 0.225}[column % 3];
  };
  expect_values(out, expected, 0.02 / (device->number_bytes() == 2 ? 3e-3 : 3e-5));  // Samples are whole levels.
}

TEST_P(Borders, RecollectGathersEachMemoryInItsOrder) {
  const Matrix stored = random_matrix(crop_shape.memory_rows(), memory_channels);
  const Matrix places = random_matrix(crop_shape.memory_rows(), memory_channels);
  const Matrix ages = random_matrix(30, memory_channels);
  auto* bytes = static_cast<std::byte*>(put(stored).data);
  const auto source_row = [](int target, int row) {
    if (row < 4096) return (row / 1024 + target + 1) % 4 * 1024 + row % 1024;
    return 4096 + ((row - 4096) / 4 * 3 + target) % 16 * 4 + row % 4;
  };
  auto* requests = on_host<CropRequest>(2);
  for (int target = 0; target < 2; ++target) {
    const auto address = [&](int row) {
      return bytes + source_row(target, row) * memory_channels * device->number_bytes();
    };
    for (int entry = 0; entry < 4; ++entry) requests[target].entries[entry] = address(entry * 1024);
    for (int pointer = 0; pointer < 16; ++pointer) requests[target].pointers[pointer] = address(4096 + pointer * 4);
    requests[target].age = 20 + target;
  }
  const Tensor values = poisoned(2 * crop_shape.memory_rows(), memory_channels);
  const Tensor keys = poisoned(2 * crop_shape.memory_rows(), memory_channels);
  run(Recollect{requests, put(places), put(ages), values, keys, crop_shape});
  const auto value = [&](int row, int column) {
    return stored(source_row(row / crop_shape.memory_rows(), row % crop_shape.memory_rows()), column);
  };
  expect_values(values, value);
  expect_values(keys, [&](int row, int column) {
    return value(row, column) + (row % crop_shape.memory_rows() / 4 == 1024
                                     ? ages(20 + row / crop_shape.memory_rows(), column)
                                     : places(row % crop_shape.memory_rows(), column));
  });
}

TEST_P(Borders, DrawMasksGivesLogitsAndScores) {
  const Matrix coarse = random_matrix(2 * 16, 128);
  const Matrix fine = random_matrix(2 * 64, 32);
  const Matrix heads = random_matrix(2, 6 * 32, 2);
  auto* scores = on_host<Scores>(2);
  auto* logits = on_host<std::int8_t>(2 * candidates * 64);
  run(DrawMasks{{put(coarse), put(fine), {}, 4}, put(heads), scores, logits});
  for (int at = 0; at < 2 * candidates * 64; ++at) {
    const int picture = at / 256;
    const int candidate = at / 64 % 4;
    const int x = at % 8;
    const int y = at / 8 % 8;
    double sum = 0;
    for (int channel = 0; channel < 32; ++channel) {
      sum += heads(picture, 64 + 32 * candidate + channel) *
             exact_gelu(fine(picture * 64 + at % 64, channel) +
                        coarse(picture * 16 + y / 2 * 4 + x / 2, (y % 2 * 2 + x % 2) * 32 + channel));
    }
    ASSERT_NEAR(logits[at], std::clamp(8 * sum, -127.0, 127.0), 0.51) << at;
    ASSERT_NEAR(scores[picture].quality[candidate], 1 / (1 + std::exp(-heads(picture, 32 + candidate))), 1e-5);
    ASSERT_EQ(scores[picture].visible, heads(picture, 0));
  }
}

TEST_P(Borders, EmbedMaskConvolvesTheEnlargedMask) {
  const Matrix layer = random_matrix(EmbedMask::row_count, pack_size);
  auto* requests = on_host<MemoryRequest>(2);
  auto* logits = on_host<std::int8_t>(2 * 128 * 128);
  for (int index = 0; index < 2; ++index) {
    // The logits are a plane within the clamp, and nowhere zero between the cells.
    for (int at = 0; at < 128 * 128; ++at)
      logits[index * 128 * 128 + at] = static_cast<std::int8_t>(std::clamp(at % 128 - 2 * (at / 128) + 20, -100, 100));
    requests[index].sure = index == 1;
  }
  const Tensor out = poisoned(2 * 256 * 256, pack_size);
  run(EmbedMask{requests, logits, put(layer), out, crop_shape});
  const Matrix actual = get(out);
  for (int row = 0; row < out.rows; row += 7) {
    std::array<double, 4> sums{layer(9, 0), layer(9, 1), layer(9, 2), layer(9, 3)};
    for (int tap = 0; tap < 9; ++tap) {
      const int x = row % 256 * 2 + tap % 3 - 1;
      const int y = row / 256 % 256 * 2 + tap / 3 - 1;
      const auto cell = [](int pixel) { return std::clamp((pixel + 0.5) / 4 - 0.5, 0.0, 126.999); };
      const double logit = std::clamp(cell(x) - 2 * cell(y) + 20, -100.0, 100.0) / 8;
      const double share = row >= 256 * 256 ? static_cast<double>(logit > 0) : 1 / (1 + std::exp(-logit));
      for (int channel = 0; channel < 4 && x >= 0 && y >= 0; ++channel)
        sums[channel] += (20 * share - 10) * layer(tap, channel);
    }
    const double mean = (sums[0] + sums[1] + sums[2] + sums[3]) / 4;
    double variance = 1e-6;
    for (const double sum : sums) variance += (sum - mean) * (sum - mean) / 4;
    for (int channel = 0; channel < 4; ++channel) {
      ASSERT_NEAR(actual(row, channel),
                  exact_gelu((sums[channel] - mean) / std::sqrt(variance) * layer(10, channel) + layer(11, channel)),
                  5e-3)
          << row;
      ASSERT_EQ(actual(row, 4 + channel), 0);
    }
  }
}

TEST_P(Borders, RememberKeepsOnlyWhatIsAskedFor) {
  const Matrix entries = random_matrix(2 * crop_shape.tokens(), memory_channels);
  const Matrix pointers = random_matrix(2 * 9, feature_channels);
  const Tensor entry = poisoned(crop_shape.tokens(), memory_channels);
  const Tensor pointer = poisoned(1, feature_channels);
  auto* requests = on_host<MemoryRequest>(2);
  requests[0] = {nullptr, pointer.data, 0, false};
  requests[1] = {entry.data, pointer.data, 3, false};
  run(Remember{requests, put(entries), put(pointers), 2});
  expect_values(entry, [&](int row, int column) { return entries(crop_shape.tokens() + row, column); });
  expect_values(pointer, [&](int, int column) { return pointers(9 + 2 + 3, column); });
}

}  // namespace
}  // namespace saccade::test
