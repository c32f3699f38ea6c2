#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/imgproc.hpp>
#include <saccade/primitives.hpp>

#include "media/recording/styles.hpp"
#include "media/yuv_picture.hpp"

namespace saccade {
namespace {

enum class Cover : std::uint8_t { blur, pixelate };

// Margins on each side, as shares of the box's longer side.
constexpr float sure_margin = 0.25F;
constexpr float doubtful_margin = 0.5F;
constexpr float least_margin_px = 4;
/// About this many blurs or blocks span the longer side of a covered place: too few to read or recognise.
constexpr int details_across = 6;

/// With even corners, so that it covers whole chroma samples.
cv::Rect with_margin(const Box& box, float share) {
  const float margin = std::max(least_margin_px, share * std::max(box.width, box.height));
  const auto down = [](float value) { return 2 * cvFloor(value / 2); };
  const auto up = [](float value) { return 2 * cvCeil(value / 2); };
  return {cv::Point(down(box.x - margin), down(box.y - margin)),
          cv::Point(up(box.x + box.width + margin), up(box.y + box.height + margin))};
}

void pixelate(const cv::Mat& area, int side) {
  for (int y = 0; y < area.rows; y += side) {
    for (int x = 0; x < area.cols; x += side) {
      cv::Mat block = area(cv::Rect(x, y, side, side) & cv::Rect({}, area.size()));
      block = cv::mean(block);
    }
  }
}

class CoverPainter final : public Painter {
 public:
  explicit CoverPainter(Cover cover) : cover_(cover) {}

  void paint(const YuvPicture& canvas, double /*time_s*/, std::span<const NamedTrack> tracks) override {
    std::erase_if(sure_, [&](const auto& entry) { return std::ranges::count(tracks, entry.first, &Track::id) == 0; });
    for (const Track& track : tracks) {
      Box& sure = sure_.try_emplace(track.id, track.box).first->second;
      if (track.state == TrackState::tracking) {
        sure = track.box;
        hide(canvas, with_margin(sure, sure_margin));
      } else {
        hide(canvas, with_margin(sure, doubtful_margin));
        hide(canvas, with_margin(track.box, doubtful_margin));
      }
    }
  }

 private:
  void hide(const YuvPicture& canvas, const cv::Rect& place) {
    const cv::Rect seen = place & cv::Rect(0, 0, canvas.width(), canvas.height());
    if (seen.empty()) return;
    const int chroma_detail =
        std::clamp(std::max(place.width, place.height) / details_across / 2, 2, max_box_radius / 2);
    for (int plane = 0; plane < std::ssize(canvas.planes); ++plane) {
      const cv::Mat area = canvas.planes[plane](plane == 0 ? seen : cv::Rect(seen.tl() / 2, seen.br() / 2));
      const int detail = plane == 0 ? 2 * chroma_detail : chroma_detail;
      if (cover_ == Cover::pixelate) {
        pixelate(area, detail);
      } else {
        blur(area, detail);
      }
    }
  }

  /// Two passes, because one leaves streaks that keep sharp edges legible.
  void blur(const cv::Mat& area, int radius) {
    if (area.depth() != CV_8U) {
      for (int pass = 0; pass < 2; ++pass) cv::blur(area.clone(), area, {2 * radius + 1, 2 * radius + 1});
      return;
    }
    scratch_.resize(std::max(scratch_.size(), area.total()));
    const cv::Mat between(area.size(), CV_8UC1, scratch_.data());
    box_filter(area, radius, between);
    box_filter(between, radius, area);
  }

  void box_filter(const cv::Mat& from, int radius, const cv::Mat& to) {
    const Image image{from.cols, from.rows, PixelFormat::grey, {Plane{from.data, static_cast<int>(from.step)}}};
    primitives_.box_filter(image, radius, {to.data, to.cols, to.rows, static_cast<int>(to.step)});
  }

  Cover cover_;
  std::map<TargetId, Box> sure_;
  Primitives primitives_{1};
  std::vector<std::uint8_t> scratch_;
};

}  // namespace

std::unique_ptr<Painter> make_blur_painter(const SourceInfo& /*source*/) {
  return std::make_unique<CoverPainter>(Cover::blur);
}

std::unique_ptr<Painter> make_pixelate_painter(const SourceInfo& /*source*/) {
  return std::make_unique<CoverPainter>(Cover::pixelate);
}

}  // namespace saccade
