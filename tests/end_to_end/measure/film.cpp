#include "film.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "support/clips.hpp"

namespace saccade::test {
namespace {

constexpr double rim = 100;

cv::Matx33d moved_by(cv::Point2d step) { return {1, 0, step.x, 0, 1, step.y, 0, 0, 1}; }

cv::Mat mottled(cv::Size size, int grain, cv::RNG& random) {
  cv::Mat coarse(size / grain, CV_8U), fine;
  random.fill(coarse, cv::RNG::UNIFORM, 40, 200);
  cv::resize(coarse, fine, size, 0, 0, cv::INTER_CUBIC);
  return fine;
}

/// `view` is between pixels' corners, and OpenCV's warp between their centres.
cv::Mat warped(const cv::Mat& picture, const cv::Matx33d& view, cv::Size size) {
  cv::Mat result;
  cv::warpPerspective(picture, result, moved_by({-0.5, -0.5}) * view * moved_by({0.5, 0.5}), size);
  return result;
}

/// Rings, which are bright enough to stand out, and their opacity.
std::array<cv::Mat1b, 2> target_art() {
  constexpr int side = 2 * static_cast<int>(target_radius) + 4;
  std::array<cv::Mat1b, 2> art{cv::Mat1b(side, side), cv::Mat1b(side, side)};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const double radius = std::hypot(x + 0.5 - side / 2.0, y + 0.5 - side / 2.0);
      art[0](y, x) = cv::saturate_cast<std::uint8_t>(150 + 100 * std::cos(radius * 0.55));
      art[1](y, x) = cv::saturate_cast<std::uint8_t>(255 * (target_radius + 0.5 - radius));
    }
  }
  return art;
}

void lay_target(cv::Mat& picture, const Take& take, const std::array<cv::Mat1b, 2>& art) {
  const cv::Rect area =
      cv::Rect(seen_at(take.view, take.target) - cv::Point2d(30, 30), cv::Size(60, 60)) & cv::Rect({}, picture.size());
  if (area.empty()) return;
  const cv::Matx33d view = moved_by(-area.tl()) * take.view * moved_by(take.target) *
                           cv::Matx33d::diag({take.growth, take.growth, 1}) * moved_by(-cv::Point2d(art[0].size()) / 2);
  cv::Mat opacity, part = picture(area);
  warped(art[1], view, area.size()).convertTo(opacity, CV_32F, 1.0 / 255);
  cv::blendLinear(warped(art[0], view, area.size()), part, opacity, 1 - opacity, part);
}

}  // namespace

cv::Point2d seen_at(const cv::Matx33d& view, cv::Point2d ground) {
  const cv::Vec3d seen = view * cv::Vec3d(ground.x, ground.y, 1);
  return {seen[0] / seen[2], seen[1] / seen[2]};
}

std::string box_in(const Take& take) {
  const auto span = [&](cv::Point2d arm) {
    return cv::norm(seen_at(take.view, take.target + arm) - seen_at(take.view, take.target - arm));
  };
  const cv::Point2d size(span({target_radius, 0}), span({0, target_radius}));
  const cv::Point2d corner = seen_at(take.view, take.target) - size / 2;
  return fmt::format("{},{},{},{}", corner.x, corner.y, size.x, size.y);
}

void write_film(const ScratchFolder& folder, const std::string& name, int frames, const std::function<Take(int)>& take,
                const std::string& arguments) {
  cv::RNG random(5);
  const cv::Size size = film_size + cv::Size(1000, 200);
  const cv::Mat ground = mottled(size, 24, random) / 2 + mottled(size, 5, random) / 3;
  const cv::Mat caption = mottled({film_size.width, film_size.height * 2 / 5}, 6, random) * 0.8;
  cv::Mat noise(film_size * 2, CV_8U), picture;
  random.fill(noise, cv::RNG::UNIFORM, 0, 5);
  const std::array<cv::Mat1b, 2> art = target_art();
  std::string bytes;
  for (int frame = 0; frame < frames; ++frame) {
    const Take now = take(frame);
    if (frame == 0 || now.target != take(frame - 1).target || now.view != take(frame - 1).view) {
      picture = warped(ground, now.view * moved_by({-rim, -rim}), film_size);
      if (now.blank) picture = 90;
      if (now.captioned) caption.copyTo(picture.rowRange(picture.rows - caption.rows, picture.rows));
      lay_target(picture, now, art);
      picture += noise(cv::Rect({random.uniform(0, film_size.width), random.uniform(0, film_size.height)}, film_size));
    }
    bytes.append(picture.ptr<char>(), picture.total());
  }
  write_bytes(folder / "film.raw", bytes);
  ffmpeg(folder, fmt::format("-f rawvideo -pix_fmt gray -s {}x{} -r 30 -i film.raw -pix_fmt yuv420p -c:v libx264 "
                             "-preset ultrafast -crf 18 -threads 1 {} {}",
                             film_size.width, film_size.height, arguments, name));
}

}  // namespace saccade::test
