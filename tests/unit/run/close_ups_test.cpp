#include "run/close_ups.hpp"

#include <gtest/gtest.h>

#include "media/demo_scene.hpp"
#include "media/source.hpp"
#include "support/backends.hpp"
#include "support/model.hpp"

namespace saccade::test {
namespace {

class CloseUpsAhead : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (!IsSkipped()) require_model();
  }
};
SACCADE_TEST_ON_BOTH_BACKENDS(CloseUpsAhead);

Observation roughly_outlined(int frame) {
  const Box box = DemoScene::true_box(0, frame);
  Mask mask;
  const auto pixel = [](float place) { return static_cast<std::int16_t>(place); };
  for (std::int16_t y = pixel(box.y); y < pixel(box.y + box.height); ++y)
    mask.runs.push_back({.y = y, .left = pixel(box.x), .right = pixel(box.x + box.width)});
  return {.geometry = box, .mask = PackedMask(mask)};
}

TEST_P(CloseUpsAhead, AreThoseThatAreMadeWhenAskedFor) {
  const Settings settings{.backend = GetParam(), .tuning = {}};
  project::CloseUps ahead(settings, ModelLocation(model_folder()), {});
  project::CloseUps asked(settings, ModelLocation(model_folder()), {});
  const auto source = open_source("demo");
  const Frame first = source->read().value();
  source->seek(9);
  const Frame later = source->read().value();
  ahead.start(first, {roughly_outlined(1)});  // The row changes before it is asked for.
  ahead.start(later, {roughly_outlined(9)});
  EXPECT_TRUE(ahead.of(first, roughly_outlined(0)) == asked.of(first, roughly_outlined(0)));
  const PackedMask fine = ahead.of(later, roughly_outlined(9));
  EXPECT_TRUE(fine == asked.of(later, roughly_outlined(9)));
  EXPECT_FALSE(fine == roughly_outlined(9).mask);
}

}  // namespace
}  // namespace saccade::test
