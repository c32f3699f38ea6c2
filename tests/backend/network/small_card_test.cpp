#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <limits>
#include <saccade/errors.hpp>

#include "core/regions.hpp"
#include "core/segmentation/fovea.hpp"
#include "core/segmentation/sam2/passes.hpp"
#include "core/segmentation/sam2/sam2.hpp"
#include "fovea/model.hpp"
#include "support/device_fixture.hpp"
#include "support/model.hpp"

// How much of a device's memory the fovea takes, and what it does when there is too little.
namespace saccade::test {
namespace {

struct MemoryAccount {
  std::size_t used = 0;
  std::size_t limit = std::numeric_limits<std::size_t>::max();
  int uploads = 0;
};

/// A backend that takes four pictures at once, and whose buffers, but for the weights, must fit an account.
class RationedDevice final : public nn::Device {
 public:
  RationedDevice(nn::Device& real, MemoryAccount& account) : real_(real), account_(account) {}

  [[nodiscard]] int number_bytes() const override { return real_.number_bytes(); }
  [[nodiscard]] int largest_batch() const override { return 4; }
  [[nodiscard]] bool folds_norms() const override { return real_.folds_norms(); }
  [[nodiscard]] int memory_space() const override { return real_.memory_space(); }

  nn::Buffer allocate(std::size_t bytes) override {
    if (account_.used + bytes > account_.limit) throw DeviceMemoryError("the ration is used up");
    const nn::Buffer buffer = real_.allocate(bytes);
    account_.used += bytes;
    return {buffer.get(), [buffer, bytes, &account = account_](void*) { account.used -= bytes; }};
  }

  nn::Buffer allocate_on_host(std::size_t bytes) override { return real_.allocate_on_host(bytes); }
  nn::Buffer upload(const nn::Matrix& matrix) override {
    ++account_.uploads;
    return real_.upload(matrix);
  }
  nn::Buffer quantise(const nn::Tensor& weight) override { return real_.quantise(weight); }
  std::unique_ptr<nn::Program> compile(std::vector<nn::Operation> operations) override {
    return real_.compile(std::move(operations));
  }
  void wait() override { real_.wait(); }

 private:
  nn::Device& real_;
  MemoryAccount& account_;
};

/// A fovea with small crops, on a still row of discs of different sizes.
class SmallCard : public DeviceTest {
 protected:
  static constexpr int discs = 7;

  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped() && !HasFailure()) require_model();
    if (IsSkipped() || HasFailure()) return;
    weights = std::make_shared<nn::WeightCache>(model_folder() / fovea_model.file, sam2::published_file);
    auto made = sam2::make_segmenter(std::make_unique<RationedDevice>(*device, account), weights, 256);
    segmenter = made.get();
    fovea = std::make_unique<segmentation::Fovea>(std::move(made));
    fovea->load(draw());
  }

  static Box box_of(int disc) {
    const auto place = static_cast<float>(disc);
    return {20 + 80 * place, 60, 28 + 4 * place, 28 + 4 * place};
  }

  tracking::Pyramid draw() {
    constexpr int width = 600, height = 180;
    const tracking::Pyramid frame{on_host<Pixel>(std::size_t{width} * height), width, height, 1};
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const Box box = box_of(std::min(x / 80, discs - 1));
        const float radius = box.width / 2;
        const bool inside =
            std::hypot(static_cast<float>(x) - box.x - radius, static_cast<float>(y) - box.y - radius) < radius;
        frame.pixels[y * width + x] = inside ? make_pixel(230, 60, 40) : make_pixel(40, 120 + y / 4, 70);
      }
    }
    return frame;
  }

  /// Starts those of the first `count` discs that are new, and expects a frame to give each its own mask.
  void follow(int count) {
    std::vector<Track> tracks;
    for (int id = 0; id < count; ++id) {
      if (!fovea->holds(id)) fovea->start(id, box_of(id), {});
      tracks.push_back({id, box_of(id), 1});
    }
    ASSERT_TRUE(fovea->choose_due(tracks, {fovea->frame().width, fovea->frame().height}));
    fovea->run_passes([](TargetId, const Box&) {}, {});
    for (int id = 0; id < count; ++id)
      EXPECT_GT(overlap_of(bounds_of(fovea->interlude(id).mask()), box_of(id)), 0.8) << id;
  }

  MemoryAccount account;
  std::shared_ptr<nn::WeightCache> weights;
  segmentation::Segmenter* segmenter = nullptr;
  std::unique_ptr<segmentation::Fovea> fovea;
};
SACCADE_TEST_ON_BOTH_BACKENDS(SmallCard);

TEST_P(SmallCard, TargetsBeyondABatchShareItsPlan) {
  follow(4);
  const auto for_a_batch = static_cast<double>(account.used);
  follow(5);
  EXPECT_LT(account.used, for_a_batch) << "two passes of three";
  follow(7);
  EXPECT_LT(account.used, 1.02 * for_a_batch);
  for (int count = 1; count <= 4; ++count) EXPECT_EQ(segmenter->prepare(count), count);
}

TEST_P(SmallCard, WeightsThatWereLoadedAheadAreNotUploadedAgain) {
  sam2::load_weights([&] { return make_device({.backend = GetParam(), .tuning = {}}); }, *weights, {256});
  follow(1);
  EXPECT_EQ(account.uploads, 0);
}

TEST_P(SmallCard, ATrackerMayStartWhileItsWeightsAreLoadedAhead) {
  std::future<void> loading = std::async(std::launch::async, [&] {
    sam2::load_weights([&] { return make_device({.backend = GetParam(), .tuning = {}}); }, *weights, {256});
  });
  follow(1);
  loading.get();
}

TEST_P(SmallCard, TakesFewerAtOnceAndLeavesRoomToSpare) {
  follow(3);
  account.limit = account.used + nn::Plan::spare_bytes;
  follow(7);
  EXPECT_EQ(segmenter->prepare(7), 2);
  EXPECT_GE(account.limit - account.used, nn::Plan::spare_bytes);
}

TEST_P(SmallCard, GivesUpItsPlanForANewTargetOrPrompt) {
  follow(4);
  account.limit = account.used;
  follow(5);
  EXPECT_EQ(segmenter->prepare(5), 1);

  // With no room at all, the decoder for a new number of points fails halfway.
  const std::array points{segmentation::PromptPoint{{0.5F, 0.5F}, segmentation::PromptPoint::Kind::inside}};
  account.limit = account.used;
  const segmentation::Prediction prediction = segmenter->decode(segmenter->crop_side(), points);
  EXPECT_GT(prediction.candidate(1)[(prediction.side + 1) * prediction.side / 2], 0) << "the disc's centre";
}

TEST_P(SmallCard, FailsOnlyIfOneDoesNotFitAndGoesOnOnceItDoes) {
  for (int id = 0; id < 2; ++id) fovea->start(id, box_of(id), {});
  account.limit = account.used;
  EXPECT_THROW(follow(2), DeviceMemoryError);
  EXPECT_EQ(account.used, account.limit) << "the failed plans are freed";
  account.limit *= 3;
  follow(2);
}

}  // namespace
}  // namespace saccade::test
