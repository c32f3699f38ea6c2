#include "eval/mask_scores.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "support/scratch_folder.hpp"

namespace saccade::eval {
namespace {

Observation square_target(TargetId id, int left, int side) {
  Mask mask;
  for (int y = 100; y < 100 + side; ++y) {
    mask.runs.push_back(
        {static_cast<std::int16_t>(y), static_cast<std::int16_t>(left), static_cast<std::int16_t>(left + side)});
  }
  return {.id = id, .mask = PackedMask(mask)};
}

/// Boundaries match within 4 pixels in a picture of this size.
LabelPicture picture_of(const std::vector<Observation>& tracks) { return label_picture(tracks, 400, 300); }

TEST(MaskScores, JIsTheOverlapAndTheBoundaryAllowsASmallShift) {
  const LabelPicture truth = picture_of({square_target(0, 100, 100)});
  const MaskScores near = score_mask(picture_of({square_target(0, 104, 100)}), truth);
  EXPECT_DOUBLE_EQ(near.j, 96.0 / 104);
  EXPECT_DOUBLE_EQ(near.boundary, 1);
  // Of 400 pixels of boundary, those of the top and the bottom that lie within reach match, and 4 beside each corner.
  EXPECT_NEAR(score_mask(picture_of({square_target(0, 120, 100)}), truth).boundary, 2 * (81 + 4 + 4) / 400.0, 0.003);
  EXPECT_EQ(score_mask(picture_of({}), truth).boundary, 0);
  EXPECT_EQ(score_mask(picture_of({}), picture_of({})).j, 1);
  EXPECT_EQ(score_mask(picture_of({}), picture_of({})).boundary, 1);
}

TEST(MaskFiles, LabelEachTargetWithTheSmallerOnTopAndReadBack) {
  const LabelPicture picture = picture_of({square_target(2, 110, 10), square_target(7, 100, 100)});
  EXPECT_EQ(std::ranges::count(picture.labels, 3), 100);
  EXPECT_EQ(std::ranges::count(picture.labels, 8), 9900);
  const test::ScratchFolder folder;
  write_mask_file(mask_file(folder.path(), 12), picture);
  EXPECT_EQ(score_mask(read_mask_file(folder / "00012.png", 400, 300), picture).j, 1);
}

}  // namespace
}  // namespace saccade::eval
