#include <gtest/gtest.h>

#include <opencv2/opencv_modules.hpp>
#include <saccade/opencv.hpp>
#include <saccade/primitives.hpp>

#ifdef HAVE_OPENCV_CUDAARITHM
#include <opencv2/cudaarithm.hpp>
#endif

#include "support/backends.hpp"

namespace saccade::opencv {
namespace {

cv::Rect tile_at(int frame) { return {20 + 2 * frame, 96, 48, 48}; }

/// A chequered tile on grey. The frame is part of a wider matrix, so its rows are padded.
cv::Mat tile_frame(int frame, bool visible = true) {
  cv::Mat picture = cv::Mat(240, 333, CV_8UC3, cv::Scalar::all(90)).colRange(3, 323);
  cv::RNG random(1);
  for (int cell = 0; visible && cell < 36; ++cell) {
    const cv::Point corner = tile_at(frame).tl() + cv::Point(cell % 6, cell / 6) * 8;
    picture(cv::Rect(corner, cv::Size(8, 8))) = cv::Scalar(random(256), random(256), random(256));
  }
  return picture;
}

class OpenCVAdapter : public test::BackendTest {
 protected:
  [[nodiscard]] cv::Ptr<Tracker> create() const { return Tracker::create({.backend = GetParam(), .tuning = {}}); }
};
SACCADE_TEST_ON_BOTH_BACKENDS(OpenCVAdapter);

TEST_P(OpenCVAdapter, FollowsAsACvTrackerAndAdmitsLoss) {
  const cv::Ptr<cv::Tracker> tracker = create();
  cv::Rect box = tile_at(0);
  tracker->init(tile_frame(0), box);
  for (int frame = 1; frame < 20; ++frame) {
    ASSERT_TRUE(tracker->update(tile_frame(frame), box));
    ASSERT_LE(cv::norm(box.tl() - tile_at(frame).tl()), 3);
  }
  for (int frame = 20; frame < 26; ++frame) tracker->update(tile_frame(frame, false), box);
  const cv::Rect last_seen = box;
  EXPECT_FALSE(tracker->update(tile_frame(26, false), box));
  EXPECT_EQ(box, last_seen);

  tracker->init(tile_frame(90), tile_at(90));
  EXPECT_TRUE(tracker->update(tile_frame(91), box));
  EXPECT_LE(cv::norm(box.tl() - tile_at(91).tl()), 3);
}

TEST_P(OpenCVAdapter, RefusesWhatItCannotRead) {
  const cv::Ptr<Tracker> tracker = create();
  cv::Rect box = tile_at(0);
  EXPECT_THROW(tracker->update(tile_frame(0), box), InputError);
  EXPECT_THROW(tracker->init(cv::Mat(), box), InputError);
  EXPECT_THROW(tracker->init(cv::Mat::zeros(240, 320, CV_32F), box), InputError);
  EXPECT_THROW((void)grid_of<double>(cv::Mat(4, 4, CV_32S)), InputError);
}

#ifdef HAVE_OPENCV_CUDAARITHM

class CudaArithm : public testing::Test {
  void SetUp() override { test::require_gpu(); }
};

TEST_F(CudaArithm, AGpuMatGivesTheSameTrackAsAMat) {
  const Settings settings{.backend = Backend::cuda, .tuning = {}};
  Tracker from_host(settings), from_device(settings);
  cv::Rect box = tile_at(0);
  from_host.init(tile_frame(0), box);
  from_device.init(cv::cuda::GpuMat(tile_frame(0)), box);
  for (int frame = 1; frame < 20; ++frame) {
    const cv::cuda::GpuMat on_device(tile_frame(frame));
    ASSERT_EQ(image_of(on_device).planes[0].data, on_device.data);
    from_host.update(tile_frame(frame), box);
    ASSERT_TRUE(from_device.update(on_device, box));
    ASSERT_EQ(from_device.track(), from_host.track());
  }
}

/// Noise whose strength grows from left to right, on a ground so bright that a large image's sums pass 2^31.
cv::cuda::GpuMat bright_noise(cv::Size size) {
  cv::Mat1b grey(size);
  cv::RNG random(2);
  for (int x = 0; x < size.width; ++x) random.fill(grey.col(x), cv::RNG::UNIFORM, 255 - 40 * x / size.width, 256);
  return cv::cuda::GpuMat(grey);
}

struct Integrals {
  cv::cuda::GpuMat sums, squares;
};

Integrals by_opencv(const cv::cuda::GpuMat& grey) {
  Integrals integrals;
  cv::cuda::integral(grey, integrals.sums);
  cv::cuda::sqrIntegral(grey, integrals.squares);
  return integrals;
}

/// OpenCV has no 64-bit integers, so a matrix of doubles lends its memory.
Grid<std::uint64_t> as_integers(const cv::cuda::GpuMat& matrix) {
  return {reinterpret_cast<std::uint64_t*>(matrix.data), matrix.cols, matrix.rows,
          static_cast<std::ptrdiff_t>(matrix.step), Memory::device};
}

Integrals by_saccade(Primitives& primitives, const cv::cuda::GpuMat& grey) {
  const cv::Size size = grey.size() + cv::Size(1, 1);
  Integrals integrals{{size, CV_32S}, {size, CV_64F}};
  primitives.integrate(image_of(grey), grid_of<std::uint32_t>(integrals.sums), as_integers(integrals.squares));
  return integrals;
}

TEST_F(CudaArithm, ItsIntegralsEqualOurs) {
  Primitives primitives;
  for (const cv::Size size : {cv::Size(321, 241), cv::Size(1920, 1080), cv::Size(4096, 2400)}) {
    const cv::cuda::GpuMat grey = bright_noise(size);
    const Integrals theirs = by_opencv(grey), ours = by_saccade(primitives, grey);
    EXPECT_EQ(cv::countNonZero(cv::Mat(theirs.sums) != cv::Mat(ours.sums)), 0) << size;
    const cv::Mat their_squares(theirs.squares), our_squares(ours.squares);
    EXPECT_TRUE(std::equal(their_squares.ptr<double>(), their_squares.ptr<double>() + their_squares.total(),
                           our_squares.ptr<std::uint64_t>()))
        << size;
  }
}

TEST_F(CudaArithm, TheVarianceFilterTakesItsIntegrals) {
  constexpr int count = 1000, min_variance = 30;
  const cv::cuda::GpuMat grey = bright_noise({1920, 1080});
  cv::Mat4i boxes(1, count);
  for (int index = 0; index < count; ++index) boxes(index) = {index * 37 % 1850, index, 16 + index % 50, 33};
  const cv::cuda::GpuMat windows(boxes), keep(1, count, CV_8U);
  const Integrals theirs = by_opencv(grey);
  Primitives primitives;
  primitives.filter_variance(grid_of<const std::uint32_t>(theirs.sums), grid_of<const double>(theirs.squares),
                             {windows.ptr<Rectangle>(), count}, min_variance, {keep.data, count});

  const cv::Mat picture(grey), kept(keep);
  for (int index = 0; index < count; ++index) {
    const cv::Vec4i& box = boxes(index);
    cv::Scalar mean, deviation;
    cv::meanStdDev(picture(cv::Rect(box[0], box[1], box[2], box[3])), mean, deviation);
    ASSERT_EQ(kept.at<std::uint8_t>(index), deviation[0] * deviation[0] >= min_variance) << index;
  }
  EXPECT_NEAR(cv::countNonZero(kept), 0.5 * count, 0.2 * count);
}

#endif

}  // namespace
}  // namespace saccade::opencv
