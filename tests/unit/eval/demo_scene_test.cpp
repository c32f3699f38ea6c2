#include "media/demo_scene.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace saccade {
namespace {

constexpr int scene_height = 180;

std::vector<std::uint8_t> picture_of(const DemoScene& scene, int frame) {
  std::vector<std::uint8_t> pixels(std::size_t{3} * scene.width() * scene.height());
  scene.render(frame, pixels.data(), std::ptrdiff_t{3} * scene.width());
  return pixels;
}

TEST(DemoScene, AFrameDependsOnItsNumberAlone) {
  const DemoScene played(scene_height);
  EXPECT_NE(picture_of(played, 76), picture_of(played, 77));
  EXPECT_EQ(picture_of(played, 78), picture_of(DemoScene(scene_height), 78));
}

TEST(DemoScene, TargetsStartInViewChangeSizeAndPassBehindThings) {
  const DemoScene scene(scene_height);
  int hidden_targets = 0;
  for (int target = 0; target < DemoScene::target_count; ++target) {
    EXPECT_GT(scene.visible_share(target, 0), 0.99);
    std::vector<float> heights, shares;
    for (int frame = 0; frame < DemoScene::frame_count; frame += 5) {
      const Box box = DemoScene::true_box(target, frame, scene_height);
      ASSERT_TRUE(box.x > 0 && box.y > 0 && box.x + box.width < scene.width() && box.y + box.height < scene.height());
      heights.push_back(box.height);
      shares.push_back(scene.visible_share(target, frame));
    }
    EXPECT_GT(std::ranges::max(heights), 1.5F * std::ranges::min(heights));
    hidden_targets += std::ranges::min(shares) < 0.05F;
  }
  EXPECT_EQ(hidden_targets, 2);
}

}  // namespace
}  // namespace saccade
