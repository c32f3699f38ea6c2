#include "core/detection/yunet/faces.hpp"

#include "drawings.hpp"

namespace saccade::test {
namespace {

using testing::ElementsAre;

TEST(FaceLevels, SuitSmallClipsAndCloseUpsAndBoundTheWork) {
  const auto levels = [](int width, int height) {
    return yunet::levels_for(tracking::Pyramid::for_size(width, height));
  };
  EXPECT_THAT(levels(1, 1), ElementsAre(-1, 0));
  EXPECT_THAT(levels(128, 96), ElementsAre(-1, 0));
  EXPECT_THAT(levels(640, 480), ElementsAre(-1, 0, 2));
  EXPECT_THAT(levels(960, 540), ElementsAre(-1, 0, 2));
  EXPECT_THAT(levels(1080, 1920), ElementsAre(0, 2));
  EXPECT_THAT(levels(2560, 1440), ElementsAre(0, 2, 4));
  EXPECT_THAT(levels(3840, 2160), ElementsAre(1, 3));
  EXPECT_THAT(levels(8192, 8192), ElementsAre(3, 5));
  EXPECT_THAT(levels(8192, 1), ElementsAre(-1, 0));
}

/// Two rows of four cells of 32 pixels, at the frame's size and at a quarter of it.
class FaceCells : public testing::Test {
 protected:
  FaceCells() {
    for (auto& level : cells_) level.fill({-9, -9});
  }

  void set(int level, int index, float share, float right, float side) {
    const float logit = std::log(share / (1 - share));
    cells_.at(level / 2).at(index) = {logit, logit, right, 0.5F, std::log(side / 64), std::log(side / 32)};
  }

  std::vector<Detection> faces() {
    return yunet::faces_in({{{cells_[0].data(), 8, 8, 8}, 4, 32, 0}, {{cells_[1].data(), 8, 8, 8}, 4, 32, 2}});
  }

  static auto is(const Box& box, float score) { return is_found(Detection{box, score, "face"}, 0.999F, 1e-4F); }

 private:
  std::array<std::array<std::array<float, 8>, 8>, 2> cells_{};
};

TEST_F(FaceCells, GiveTheBestBoxOfEachFace) {
  set(0, 5, 0.7F, 0.9F, 40);
  set(0, 6, 0.8F, 0, 40);
  set(0, 0, 0.29F, 0, 10);
  set(2, 3, 0.9F, 0.25F, 20);
  EXPECT_THAT(faces(), ElementsAre(is({396, 24, 40, 80}, 0.9F), is({54, 28, 20, 40}, 0.8F)));
}

TEST_F(FaceCells, LeaveALargeFaceToTheCoarserLevel) {
  set(0, 0, 0.9F, 0, 420);
  set(2, 0, 0.6F, 0, 410);
  EXPECT_THAT(faces(), ElementsAre(is({-410, -756, 820, 1640}, 0.6F)));
}

}  // namespace
}  // namespace saccade::test
