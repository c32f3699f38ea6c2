#include "core/segmentation/sam2/memory.hpp"
#include "core/segmentation/sam2/passes.hpp"
#include "core/segmentation/sam2/sam2.hpp"
#include "core/segmentation/selector.hpp"
#include "fovea/model.hpp"
#include "support/device_fixture.hpp"
#include "support/model.hpp"

// Each part of the network against the same part in PyTorch, in single precision and with the published weights.
namespace saccade::test {
namespace {

using namespace sam2;

/// Of a part's output: its root mean square, and two sums with random signs over the root of its size. An error of any
/// pattern moves those two by about its own root mean square.
using Sums = std::array<double, 3>;

struct Reference {
  int side;
  Sums fine, middle, coarse;                 ///< The image encoder, on the first picture.
  Sums prompted_masks, prompted_scores;      ///< The decoder, for a box round the disc.
  Sums entry, pointer;                       ///< The memory encoder, for the disc's mask.
  Sums recalled;                             ///< The memory attention, on the second picture.
  Sums propagated_masks, propagated_scores;  ///< All of them in a row.
};

constexpr Reference references[]{
    {512,
     {0.1003, -0.0771, 0.0644},
     {0.2699, -0.0168, -0.5874},
     {0.2788, 0.2630, 0.3072},
     {5.8044, -0.0459, 0.3008},
     {10.5027, -9.9586, -10.7896},
     {0.7087, -0.3352, 1.5102},
     {0.5987, 0.4533, 0.6643},
     {0.7391, -0.0757, 1.6546},
     {13.9663, 0.6191, 8.0801},
     {3.3373, -2.3410, -3.2236}},
    {256,
     {0.1023, -0.0944, 0.0337},
     {0.2692, 0.2232, -0.0882},
     {0.2715, 0.0432, 0.5892},
     {4.7694, -1.4199, 3.2012},
     {8.8460, -8.3716, -8.9191},
     {0.6824, 1.0726, -0.7433},
     {0.5280, 0.3078, 0.5594},
     {0.7340, 0.4762, 0.5642},
     {11.4160, -1.0488, 4.7598},
     {3.9756, -3.0400, -3.8927}},
};

bool in_disc(int x, int y, int side) {
  return (x - side / 2) * (x - side / 2) + (y - side / 2) * (y - side / 2) < side / 5 * (side / 5);
}

class AgainstPyTorch : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped() && !HasFailure()) require_model();
  }

  /// A striped disc on a chequered slope.
  tracking::Sampler picture(int side, int shift) {
    const tracking::Pyramid frame{on_host<Pixel>(static_cast<std::size_t>(side) * side), side, side, 1};
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        frame.pixels[y * side + x] =
            in_disc(x - shift, y, side)
                ? make_pixel(230, 60 + (x - shift) / 8 % 2 * 60, 40)
                : make_pixel(40 + x * 80 / side, 90 + (x / 16 + y / 16) % 2 * 30, 160 - y * 100 / side);
      }
    }
    const auto extent = static_cast<float>(side);
    return segmentation::sampler_for(frame, {0, 0, extent, extent}, side);
  }

  void expect_sums(const char* part, std::span<const float> values, const Sums& expected) const {
    std::minstd_rand signs;
    Sums sums{};
    for (const double value : values) {
      const auto bits = signs();
      sums = {sums[0] + value * value, sums[1] + (bits & 256 ? value : -value),
              sums[2] + (bits & 512 ? value : -value)};
    }
    sums[0] = std::sqrt(sums[0]);
    const double tolerance = expected[0] * share_allowed_;
    for (std::size_t which = 0; which < sums.size(); ++which) {
      EXPECT_NEAR(sums[which] / std::sqrt(values.size()), expected[which], tolerance) << part << ", sum " << which;
    }
  }

  void expect_prediction(const Prediction& prediction, const Sums& masks, const Sums& scores) const {
    std::vector<float> logits(prediction.logits, prediction.candidate(candidates));
    for (float& logit : logits) logit /= logit_steps;
    expect_sums("masks", logits, masks);
    const auto& [quality, visible] = prediction.scores;
    expect_sums("scores", std::array{quality[0], quality[1], quality[2], quality[3], visible}, scores);
  }

  /// `share` is of each part's root mean square.
  void expect_agreement(double share);

 private:
  double share_allowed_ = 0;
};
SACCADE_TEST_ON_BOTH_BACKENDS(AgainstPyTorch);

TEST_P(AgainstPyTorch, EachPartAgreesAtEachSideOfTheCrop) {
  if (GetParam() == Backend::cpu) device = cpu::make_nn_device(2, false);
  expect_agreement(device->number_bytes() == 2 || rounds_factors() ? 0.03 : 0.003);
}

TEST_P(AgainstPyTorch, EachPartIsNearWithQuantisedProducts) {
  if (GetParam() == Backend::cuda) GTEST_SKIP() << "this backend does not quantise";
  expect_agreement(0.15);
}

void AgainstPyTorch::expect_agreement(double share) {
  share_allowed_ = share;
  WeightCache weights(model_folder() / fovea_model.file, published_file);
  for (const Reference& reference : references) {
    SCOPED_TRACE(reference.side);
    const CropShape shape{reference.side};
    auto* request = on_host<CropRequest>(1);
    request->crop = picture(shape.side, 0);
    Plan plan(*device, weights, 1);
    const Features features = encode_image(plan, request, shape.side);
    const auto encode = plan.compile();
    encode->run({});
    expect_sums("fine", get(features.fine).values, reference.fine);
    expect_sums("middle", get(features.middle).values, reference.middle);
    expect_sums("coarse", get(features.coarse).values, reference.coarse);

    PromptPass prompted(*device, weights, shape.side, true);
    prompted.encode(request->crop, {});
    Decoding& decoding = prompted.decode(std::array{PromptPoint{{0.25F, 0.25F}, PromptPoint::Kind::top_left},
                                                    PromptPoint{{0.75F, 0.75F}, PromptPoint::Kind::bottom_right}});
    expect_prediction(decoding.prediction(0), reference.prompted_masks, reference.prompted_scores);

    std::vector<std::int8_t> mask;
    for (int y = 0; y < shape.logit_side(); ++y) {
      for (int x = 0; x < shape.logit_side(); ++x) mask.push_back(in_disc(x, y, shape.logit_side()) ? 41 : -37);
    }
    MemoryBank memory(*device, shape);
    const MemoryRequest kept = memory.keep(mask, 1, true);
    decoding.keep(0, kept, mask);
    decoding.remember(true);
    expect_sums("entry", get({kept.entry, shape.tokens(), memory_channels, memory_channels}).values, reference.entry);
    expect_sums("pointer", get({kept.pointer, 1, feature_channels, feature_channels}).values, reference.pointer);

    memory.recall(*request);
    request->crop = picture(shape.side, shape.side / 32);
    const Value recalled = attend_to_memory(plan, features.coarse, request, shape);
    const auto attend = plan.compile();
    encode->run({});
    attend->run({});
    expect_sums("recalled", get(recalled).values, reference.recalled);

    PropagationPass whole(*device, weights, shape, 1);
    expect_prediction(whole.run({request, 1}, {}).prediction(0), reference.propagated_masks,
                      reference.propagated_scores);
  }
}

}  // namespace
}  // namespace saccade::test
