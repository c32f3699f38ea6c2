#include "media/recording/from_bgr.hpp"

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "media/libav/libav.hpp"

namespace saccade {
namespace {

TEST(FromBgr, AgreesWithLibswscaleInEveryMatrixAndRange) {
  // Patches of the purest colours and of random ones, whose middles no filter of the chroma changes.
  constexpr int patch = 18;
  cv::Mat_<cv::Vec3b> colours(2, 17);
  cv::RNG(1).fill(colours, cv::RNG::UNIFORM, 0, 256);
  for (int corner = 0; corner < 8; ++corner)
    colours(0, corner) = cv::Vec3b(corner & 1, corner >> 1 & 1, corner >> 2) * 255;
  cv::Mat pixels;
  cv::resize(colours, pixels, {}, patch, patch, cv::INTER_NEAREST);
  const Image image{
      pixels.cols, pixels.rows, PixelFormat::bgr, {Plane{pixels.data, static_cast<std::ptrdiff_t>(pixels.step)}}};
  const FramePool pool;
  for (const ColourMatrix matrix : {ColourMatrix::bt601, ColourMatrix::bt709}) {
    for (const ColourRange range : {ColourRange::limited, ColourRange::full}) {
      const YuvPicture ours = YuvPicture::make(pixels.size(), false, matrix, range, pool);
      const YuvPicture theirs = ours.blank(pixels.size(), pool);
      fill_from_bgr(image, ours);
      av::Scaler().convert(av::pixels_of(image), av::pixels_of(theirs));
      EXPECT_LE(cv::norm(ours.planes[0], theirs.planes[0], cv::NORM_INF), 1);
      for (int i = 0; i < colours.rows * colours.cols; ++i) {
        const cv::Point middle = cv::Point(i % colours.cols, i / colours.cols) * (patch / 2) + cv::Point(4, 4);
        for (const int plane : {1, 2})
          EXPECT_NEAR(ours.planes[plane].at<std::uint8_t>(middle), theirs.planes[plane].at<std::uint8_t>(middle), 1)
              << i;
      }
    }
  }
}

}  // namespace
}  // namespace saccade
