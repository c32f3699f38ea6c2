#include "media/recording/warp.hpp"

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

namespace saccade::test {
namespace {

TEST(Warp, AgreesWithOpenCvAtEveryEdgeAndDepth) {
  cv::RNG random(3);
  for (int round = 0; round < 200; ++round) {
    const int type = round % 4 < 2 ? CV_8U : CV_16U;
    cv::Mat from(random.uniform(1, 40), random.uniform(1, 400), type), ours(30, 300, type), theirs;
    random.fill(from, cv::RNG::UNIFORM, 0, 256);
    // OpenCV rounds places to 32nds of a sample, so all but the slight turns and zooms land on them.
    const auto any = [&](int reach, int parts) { return 1.0 * random.uniform(-reach, reach + 1) / parts; };
    cv::Matx23d view(1, 0, any(600, 32), 0, 1, any(300, 32));
    if (round % 3 > 0) view += cv::Matx23d(any(24, 16), any(4, 16), 0, any(1, 16), any(8, 16), 0);
    const bool is_slight = round % 6 == 0;
    if (is_slight) view += cv::Matx23d(any(20, 1000), 0, 0, any(20, 1000), 0, 0);
    const std::optional<int> border = round % 5 < 3 ? std::optional(77) : std::nullopt;
    warp_plane(from, view, border, ours);
    for (int axis = 0; axis < 2; ++axis) view(axis, 2) += (view(axis, 0) + view(axis, 1) - 1) / 2;
    cv::warpAffine(from, theirs, view, ours.size(), int{cv::INTER_LINEAR} | cv::WARP_INVERSE_MAP,
                   border ? cv::BORDER_CONSTANT : cv::BORDER_REPLICATE, 77);
    ASSERT_LE(cv::norm(ours, theirs, cv::NORM_INF), is_slight ? 8 : 1) << round;
  }
}

}  // namespace
}  // namespace saccade::test
