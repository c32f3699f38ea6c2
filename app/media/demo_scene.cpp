#include "media/demo_scene.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "media/demo_art.hpp"

namespace saccade {
namespace {

using demo::Livery;

/// A value that swings about its mean a whole number of times in the scene, so that the scene loops.
struct Swing {
  double mean, reach;
  int cycles;
  double phase;  ///< In turns.

  [[nodiscard]] double at(int frame) const {
    return mean + reach * std::sin(2 * std::numbers::pi * (phase + 1.0 * cycles * frame / DemoScene::frame_count));
  }
};

/// The centre and height of something in the air, in units of the picture's height.
struct Flight {
  Swing x, y, height;
  double aspect = demo::balloon_aspect;
};

struct Balloon {
  Livery livery;
  Flight flight;
};

/// From the nearest to the farthest.
constexpr std::array<Balloon, DemoScene::target_count> targets{{
    {Livery::chevrons, {{1.17, 0.36, 1, 0.10}, {0.33, 0.07, 3, 0.55}, {0.27, 0.08, 2, 0.08}}},
    {Livery::chequers, {{0.52, 0.34, 2, 0.37}, {0.56, 0.08, 2, 0.62}, {0.135, 0.03, 2, 0.33}}},
    {Livery::stripes, {{0.92, 0.68, 1, 0.91}, {0.25, 0.09, 2, 0.05}, {0.16, 0.04, 1, 0.20}}},
}};

/// From the farthest to the nearest.
constexpr std::array<Balloon, 7> bystanders{{
    {Livery::spiral, {{0.98, 0.06, 1, 0.1}, {0.50, 0.02, 2, 0.3}, {0.030, 0.003, 1, 0.0}}},
    {Livery::bands, {{1.30, 0.10, 1, 0.6}, {0.53, 0.02, 1, 0.8}, {0.036, 0.004, 1, 0.4}}},
    {Livery::stripes, {{0.66, 0.09, 1, 0.0}, {0.36, 0.03, 2, 0.6}, {0.042, 0.005, 1, 0.7}}},
    {Livery::chevrons, {{0.15, 0.08, 1, 0.4}, {0.40, 0.03, 1, 0.1}, {0.050, 0.006, 1, 0.2}}},
    {Livery::chequers, {{1.62, 0.08, 1, 0.9}, {0.41, 0.04, 2, 0.0}, {0.056, 0.006, 1, 0.5}}},
    {Livery::spiral, {{0.88, 0.20, 1, 0.5}, {0.13, 0.03, 2, 0.7}, {0.075, 0.010, 1, 0.9}}},
    {Livery::bands, {{1.36, 0.16, 1, 0.2}, {0.63, 0.03, 2, 0.2}, {0.085, 0.012, 1, 0.1}}},
}};

constexpr std::array<Flight, 2> clouds{{
    {{1.52, 0.12, 1, 0.0}, {0.20, 0.01, 1, 0.0}, {0.16, 0, 1, 0}, demo::cloud_aspect},
    {{0.52, 0.15, 1, 0.5}, {0.12, 0.01, 1, 0.3}, {0.13, 0, 1, 0}, demo::cloud_aspect},
}};

struct Sprite {
  cv::Mat picture;
  Flight flight;
};

/// Part of a frame, in premultiplied BGRA.
struct Patch {
  cv::Mat4b pixels;
  cv::Rect area;
};

Box box_of(const Flight& flight, int frame, int unit) {
  const double height = unit * flight.height.at(frame), width = height * flight.aspect;
  return {static_cast<float>(unit * flight.x.at(frame) - width / 2),
          static_cast<float>(unit * flight.y.at(frame) - height / 2), static_cast<float>(width),
          static_cast<float>(height)};
}

/// The sprite at its sub-pixel place.
Patch place(const Sprite& sprite, int frame, cv::Size size) {
  const Box box = box_of(sprite.flight, frame, size.height);
  Patch patch;
  patch.area = cv::Rect(cvFloor(box.x) - 1, cvFloor(box.y) - 1, cvCeil(box.width) + 3, cvCeil(box.height) + 3) &
               cv::Rect({}, size);
  // OpenCV puts the centre of a pixel, not its corner, at whole coordinates.
  const double across = box.width / sprite.picture.cols, down = box.height / sprite.picture.rows;
  const cv::Matx23d motion(across, 0, box.x - patch.area.x + (across - 1) / 2,  //
                           0, down, box.y - patch.area.y + (down - 1) / 2);
  cv::warpAffine(sprite.picture, patch.pixels, motion, patch.area.size());
  return patch;
}

void lay(const Patch& patch, cv::Mat3b& frame) {
  for (int row = 0; row < patch.area.height; ++row) {
    const cv::Vec4b* top = patch.pixels[row];
    cv::Vec3b* below = &frame(patch.area.y + row, patch.area.x);
    for (int column = 0; column < patch.area.width; ++column) {
      const int showing = 255 - top[column][3];
      if (showing == 255) continue;
      for (int channel = 0; channel < 3; ++channel) {
        below[column][channel] =
            cv::saturate_cast<uchar>(top[column][channel] + below[column][channel] * showing / 255);
      }
    }
  }
}

cv::Mat1f opacity(const cv::Mat4b& pixels) {
  cv::Mat alpha;
  cv::extractChannel(pixels, alpha, 3);
  alpha.convertTo(alpha, CV_32F, 1.0 / 255);
  return alpha;
}

/// Cuts a mostly empty layer into upright strips without their empty ends, which are quicker to lay.
std::vector<Patch> trimmed_strips(const cv::Mat4b& layer) {
  constexpr int strip_width = 32;
  std::vector<Patch> strips;
  for (int left = 0; left < layer.cols; left += strip_width) {
    const cv::Mat4b strip = layer.colRange(left, std::min(left + strip_width, layer.cols));
    const cv::Rect used = cv::boundingRect(cv::Mat(opacity(strip) > 0));
    if (!used.empty()) strips.push_back({strip(used).clone(), used + cv::Point(left, 0)});
  }
  return strips;
}

}  // namespace

struct DemoScene::Stage {
  cv::Mat3b landscape;
  std::vector<Sprite> sprites;  ///< From the farthest to the nearest; the targets come last.
  std::vector<Patch> foreground;

  explicit Stage(cv::Size size) : foreground(trimmed_strips(demo::paint_foreground(size))) {
    cv::cvtColor(demo::paint_landscape(size), landscape, cv::COLOR_BGRA2BGR);
    const auto pixels = [&](double height) { return std::max(cvRound(height * size.height), 4); };
    const auto add = [&](const Balloon& balloon, float haze) {
      const int height = pixels(balloon.flight.height.mean + balloon.flight.height.reach / 2);
      sprites.push_back({demo::paint_balloon(balloon.livery, height, haze), balloon.flight});
    };
    for (const Flight& cloud : clouds) {
      sprites.push_back({demo::paint_cloud(pixels(cloud.height.mean), static_cast<int>(sprites.size())), cloud});
    }
    for (const Balloon& balloon : bystanders) add(balloon, static_cast<float>(0.72 - 5.5 * balloon.flight.height.mean));
    for (auto target = targets.rbegin(); target != targets.rend(); ++target) add(*target, 0);
  }

  [[nodiscard]] std::size_t index_of(int target) const { return sprites.size() - 1 - target; }
};

DemoScene::DemoScene(int height) : stage_(std::make_unique<Stage>(cv::Size(height * 16 / 9, height))) {}
DemoScene::~DemoScene() = default;

int DemoScene::width() const { return stage_->landscape.cols; }
int DemoScene::height() const { return stage_->landscape.rows; }

void DemoScene::render(int frame, std::uint8_t* pixels, std::ptrdiff_t pitch) const {
  cv::Mat3b canvas = cv::Mat(stage_->landscape.size(), CV_8UC3, pixels, pitch);
  stage_->landscape.copyTo(canvas);
  for (const Sprite& sprite : stage_->sprites) lay(place(sprite, frame, canvas.size()), canvas);
  for (const Patch& strip : stage_->foreground) lay(strip, canvas);
}

Box DemoScene::true_box(int target, int frame, int height) { return box_of(targets.at(target).flight, frame, height); }

float DemoScene::visible_share(int target, int frame) const {
  const cv::Size size = stage_->landscape.size();
  const Patch own = place(stage_->sprites.at(stage_->index_of(target)), frame, size);
  cv::Mat1f seen = opacity(own.pixels);
  const double whole = cv::sum(seen)[0];
  const auto hide_behind = [&](const Patch& nearer) {
    const cv::Rect both = own.area & nearer.area;
    if (both.empty()) return;
    cv::Mat1f part = seen(both - own.area.tl());
    cv::multiply(part, 1 - opacity(nearer.pixels(both - nearer.area.tl())), part);
  };
  for (int nearer = 0; nearer < target; ++nearer) {
    hide_behind(place(stage_->sprites[stage_->index_of(nearer)], frame, size));
  }
  for (const Patch& strip : stage_->foreground) hide_behind(strip);
  return static_cast<float>(cv::sum(seen)[0] / whole);
}

}  // namespace saccade
