#include "bench/scene.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "media/plane_mat.hpp"

namespace saccade::bench {
namespace {

constexpr int pan_per_frame = 2;
constexpr int max_swing = 16;
constexpr int noise_levels = 4;

/// Blotches of several sizes, which reach about `contrast` to each side of mid-grey.
cv::Mat texture(cv::Size size, int type, double contrast, cv::RNG& random) {
  cv::Mat sum;
  for (const int blotch : {48, 12, 4}) {
    cv::Mat coarse(size.height / blotch + 2, size.width / blotch + 2, type);
    random.fill(coarse, cv::RNG::UNIFORM, cv::Scalar::all(128 - contrast), cv::Scalar::all(128 + contrast));
    cv::Mat layer;
    cv::resize(coarse, layer, size);
    if (!sum.empty()) cv::addWeighted(sum, 0.7, layer, 0.6, -0.3 * 128, layer);
    sum = layer;
  }
  return sum;
}

/// The planes of an NV12 picture.
struct Planes {
  cv::Mat luma;
  cv::Mat chroma;

  [[nodiscard]] Planes part(const cv::Rect& area) const {
    return {luma(area), chroma({area.tl() / 2, area.size() / 2})};
  }

  void copy_to(const Planes& other) const {
    luma.copyTo(other.luma);
    chroma.copyTo(other.chroma);
  }
};

Planes textured(cv::Size size, double contrast, cv::RNG& random) {
  return {texture(size, CV_8UC1, contrast, random), texture(size / 2, CV_8UC2, contrast / 2, random)};
}

Planes planes_of(const Image& image) { return {plane_mat(image, 0), plane_mat(image, 1)}; }

}  // namespace

Scene::Scene(const Options& options) : options_(options) {
  cv::RNG random(1);
  const cv::Size size = options.size;
  const cv::Size whole(size.width + pan_per_frame * distinct_frames, size.height);
  const Planes ground = textured(whole, 70, random);
  Planes sky = ground.part({0, 0, whole.width, size.height / 4});
  sky.luma = 190;
  sky.chroma = cv::Scalar(150, 110);
  cv::Mat noise(size.height + distinct_frames, size.width, CV_8UC1);
  random.fill(noise, cv::RNG::UNIFORM, 0, noise_levels);
  std::vector<Planes> pacing(options.targets_hidden ? 0 : options.targets);
  std::ranges::generate(pacing, [&] { return textured(options.target_size, 115, random); });

  const FramePool pool(options.storage);
  for (int step = 0; step < distinct_frames; ++step) {
    frames_.push_back(pool.make({.width = size.width, .height = size.height, .format = PixelFormat::nv12}));
    Planes planes = planes_of(frames_.back().image);
    ground.part({{pan_per_frame * step, 0}, size}).copy_to(planes);
    for (int target = 0; target < std::ssize(pacing); ++target)
      pacing[target].copy_to(planes.part(place(target, step)));
    planes.luma += noise.rowRange(step, step + size.height);
  }
}

int Scene::frame_at(int step) { return std::min(step % period, period - step % period); }

cv::Mat Scene::luma(int step) const { return plane_mat(image(step), 0); }

cv::Mat Scene::bgr(int step) const {
  const Planes planes = planes_of(image(step));
  cv::Mat picture;
  cv::cvtColorTwoPlane(planes.luma, planes.chroma, picture, cv::COLOR_YUV2BGR_NV12);
  return picture;
}

// Each target swings within a cell of its own, so that none hides another.
cv::Rect Scene::place(int target, int step) const {
  const auto columns = static_cast<int>(std::lround(std::sqrt(options_.targets * options_.size.aspectRatio())));
  const int rows = (options_.targets + columns - 1) / columns;
  const cv::Size cell(options_.size.width / columns, options_.size.height / rows);
  const cv::Size slack = (cell - options_.target_size) / 2;
  const double swing =
      std::min({max_swing, slack.width, slack.height}) * std::cos(2 * std::numbers::pi * frame_at(step) / period);
  const double heading = 0.6 + 2.4 * target;
  return {{target % columns * cell.width + slack.width + cvRound(swing * std::cos(heading)),
           target / columns * cell.height + slack.height + cvRound(swing * std::sin(heading))},
          options_.target_size};
}

Box Scene::box(int target, int step) const {
  const cv::Rect2f area = place(target, step);
  return {area.x, area.y, area.width, area.height};
}

bool Scene::covers(const cv::Rect2f& found, int target, int step) const {
  const cv::Rect2f truth = place(target, step);
  const float shared = (found & truth).area();
  return 2 * shared > found.area() + truth.area() - shared;
}

}  // namespace saccade::bench
