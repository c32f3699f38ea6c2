#include <opencv2/imgproc.hpp>
#include <opencv2/opencv_modules.hpp>

#ifdef HAVE_OPENCV_CUDAARITHM
#include <opencv2/core/cuda_stream_accessor.hpp>
#include <opencv2/cudaarithm.hpp>
#endif

#include "bench/catalogue.hpp"
#include "bench/cuda/device_mat.hpp"
#include "bench/cuda/npp.hpp"
#include "bench/cuda/plain_kernels.hpp"
#include "bench/matching.hpp"
#include "bench/timing.hpp"

namespace saccade::bench {
namespace {

/// The scene's frames in device memory, and a stream on which to time work on them.
class DeviceFilm {
 public:
  /// The step whose result is checked.
  static constexpr int checked_step = 5;

  explicit DeviceFilm(PixelFormat format = PixelFormat::grey, const Scene::Options& options = {}) : scene_(options) {
    for (int step = 0; step < Scene::distinct_frames; ++step) {
      frames_.emplace_back(format == PixelFormat::bgr ? scene_.bgr(step) : scene_.luma(step));
    }
  }

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] cv::Mat checked_luma() const { return scene_.luma(checked_step); }
  [[nodiscard]] cv::Size size() const { return checked_luma().size(); }
  [[nodiscard]] Image image(int step) const { return frames_[Scene::frame_at(step)].image(); }
  [[nodiscard]] Bytes bytes(int step) const { return frames_[Scene::frame_at(step)].grid<const std::uint8_t>(); }
  [[nodiscard]] Stream stream() const { return {stream_.get()}; }
  [[nodiscard]] cudaStream_t native_stream() const { return stream_.get(); }

  /// The time from queueing a step's work to its end. It leaves the result of checked_step.
  [[nodiscard]] Figure time(const std::function<void(int)>& queue) const {
    const auto run = [&](int step) {
      queue(step);
      cuda::check(cudaStreamSynchronize(stream_.get()));
    };
    const Figure figure = time_steps({run});
    run(checked_step);
    return figure;
  }

  [[nodiscard]] Figure time_peer(const npp::Call& call) const {
    return time([&](int step) { call(bytes(step)); });
  }

 private:
  Scene scene_;
  std::vector<DeviceMat> frames_;
  cuda::OwnedStream stream_ = cuda::make_stream();
};

std::vector<BenchRow> ssd(int side) {
  const DeviceFilm film;
  const cv::Mat host_pattern = pattern_of(film.scene(), side);
  const DeviceMat pattern(host_pattern);
  cv::Mat expected(film.size() - cv::Size(side - 1, side - 1), CV_32SC1);
  const DeviceMat costs(expected.size(), CV_32SC1);
  Primitives primitives;
  BenchRow row{film.time([&](int step) {
    primitives.ssd_map(film.image(step), pattern.image(), costs.grid<std::uint32_t>(), film.stream());
  })};
  primitives.ssd_map(image_of(film.checked_luma()), image_of(host_pattern), grid_of<std::uint32_t>(expected));
  verify(identical(costs.download(), expected), "the costs must equal the CPU's");
  add_peer(row, "NPP", [&] {
    const DeviceMat theirs(expected.size(), CV_32FC1);
    const Figure figure =
        film.time_peer(npp::ssd_map(pattern.grid<std::uint8_t>(), theirs.grid<float>(), film.native_stream()));
    verify_least_at_target(theirs.download(), film.scene(), DeviceFilm::checked_step);
    return figure;
  });
  return {row};
}

std::vector<BenchRow> textured_match(cv::Size size, int side) {
  const DeviceFilm film(PixelFormat::grey, {.size = size});
  const DeviceMat pattern(pattern_of(film.scene(), side));
  return {
      time_textured_match(film.scene(), [&](int step) { return film.image(step); }, pattern.image(), film.stream())};
}

#ifdef HAVE_OPENCV_CUDAARITHM
Figure time_opencv_integrals(const DeviceFilm& film, const cv::Mat& expected_sums, const cv::Mat& expected_squares) {
  cv::cuda::setBufferPoolUsage(true);  // Or else it allocates in every call.
  cv::cuda::setBufferPoolConfig(cv::cuda::getDevice(), 64 << 20, 1);
  cv::cuda::Stream stream = cv::cuda::StreamAccessor::wrapStream(film.native_stream());
  cv::cuda::GpuMat sums, squares;
  const Figure figure = film.time([&](int step) {
    const Bytes bytes = film.bytes(step);
    const cv::cuda::GpuMat grey(bytes.height, bytes.width, CV_8UC1, const_cast<std::uint8_t*>(bytes.data), bytes.pitch);
    cv::cuda::integral(grey, sums, stream);
    cv::cuda::sqrIntegral(grey, squares, stream);
  });
  verify(identical(cv::Mat(sums), expected_sums) && identical(cv::Mat(squares), expected_squares),
         "cv::cuda's integrals must equal OpenCV's");
  return figure;
}
#endif

std::vector<BenchRow> integrals() {
  const DeviceFilm film;
  cv::Mat expected_sums;
  cv::Mat expected_squares;
  cv::integral(film.checked_luma(), expected_sums, expected_squares, CV_32S, CV_64F);
  const DeviceMat sums(expected_sums.size(), CV_32SC1);
  const DeviceMat squares(expected_sums.size(), CV_32SC2);
  Primitives primitives;
  BenchRow row{film.time([&](int step) {
    primitives.integrate(film.image(step), sums.grid<std::uint32_t>(), squares.grid<std::uint64_t>(), film.stream());
  })};
  const cv::Mat words = squares.download();
  verify(identical(sums.download(), expected_sums) &&
             std::equal(words.ptr<std::uint64_t>(), words.ptr<std::uint64_t>() + words.total(),
                        expected_squares.ptr<double>()),
         "the integrals must equal OpenCV's");
  add_peer(row, "NPP", [&] {
    const DeviceMat their_sums(words.size(), CV_32SC1);
    const DeviceMat their_squares(words.size(), CV_64FC1);
    const Figure figure =
        film.time_peer(npp::integrate(their_sums.grid<int>(), their_squares.grid<double>(), film.native_stream()));
    verify(identical(their_sums.download(), expected_sums) && identical(their_squares.download(), expected_squares),
           "NPP's integrals must equal OpenCV's");
    return figure;
  });
  add_peer(row, "filling as many bytes", [&] {
    const std::size_t bytes = words.total() * (sizeof(std::uint32_t) + sizeof(std::uint64_t));
    const auto filled = cuda::make_device_array<std::uint8_t>(bytes);
    return film.time([&](int) { cuda::check(cudaMemsetAsync(filled.get(), 1, bytes, film.native_stream())); });
  });
#ifdef HAVE_OPENCV_CUDAARITHM
  add_peer(row, "cv::cuda", [&] { return time_opencv_integrals(film, expected_sums, expected_squares); });
#endif
  return {row};
}

std::vector<BenchRow> block_matching() {
  constexpr int patch_radius = 2;
  constexpr int search_radius = 10;
  const DeviceFilm film(PixelFormat::bgr);
  const DeviceMat motion(film.size(), CV_32SC2);
  const DeviceMat plain(film.size(), CV_32SC2);
  Primitives primitives;
  BenchRow row{film.time([&](int step) {
    primitives.match_blocks(film.image(step), film.image(step + 1), patch_radius, search_radius, motion.grid<Motion>(),
                            film.stream());
  })};
  add_peer(row, "a thread for each pixel", [&] {
    return film.time([&](int step) {
      launch_plain_block_matching(
          {film.bytes(step), film.bytes(step + 1), 3, patch_radius, search_radius, plain.grid<Motion>()},
          film.native_stream());
    });
  });
  verify(identical(motion.download(), plain.download()), "both kernels must find the same motion");
  return {row};
}

std::vector<BenchRow> box_filter(int radius) {
  const DeviceFilm film;
  cv::Mat expected(film.size(), CV_8UC1);
  const DeviceMat blurred(film.size(), CV_8UC1);
  Primitives primitives;
  BenchRow row{film.time(
      [&](int step) { primitives.box_filter(film.image(step), radius, blurred.grid<std::uint8_t>(), film.stream()); })};
  primitives.box_filter(image_of(film.checked_luma()), radius, grid_of<std::uint8_t>(expected));
  verify(identical(blurred.download(), expected), "the picture must equal the CPU's");
  add_peer(row, "NPP", [&] {
    const DeviceMat theirs(film.size(), CV_8UC1);
    const Figure figure = film.time_peer(npp::box_filter(radius, theirs.grid<std::uint8_t>(), film.native_stream()));
    verify(cv::norm(theirs.download(), expected, cv::NORM_INF) <= 1, "NPP's picture must differ only by rounding");
    return figure;
  });
  return {row};
}

}  // namespace

Benchmarks cuda_primitive_benchmarks() {
  return {
      {"cuda/ssd/16", "The SSD map of a 16x16 pattern over 1080p", [] { return ssd(16); }},
      {"cuda/ssd/32", "The same for 32x32", [] { return ssd(32); }},
      {"cuda/ssd/64", "The same for 64x64", [] { return ssd(64); }},
      {"cuda/match/32", "The best match of a 32x32 pattern in 1080p, behind the pre-filter",
       [] { return textured_match({1920, 1080}, 32); }},
      {"cuda/match/128", "The same for 128x128 in 4K", [] { return textured_match({3840, 2160}, 128); }},
      {"cuda/integrals", "The integral and the squared integral of 1080p", integrals},
      {"cuda/blocks", "Dense block matching of 1080p BGR, with a 5x5 patch and up to 10 pixels of motion",
       block_matching},
      {"cuda/box/1", "The box filter of 1080p grey, with radius 1", [] { return box_filter(1); }},
      {"cuda/box/7", "The same with radius 7", [] { return box_filter(7); }},
  };
}

}  // namespace saccade::bench
