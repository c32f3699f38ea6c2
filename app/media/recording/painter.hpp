#pragma once

#include <span>

#include "document/styling.hpp"
#include "media/source.hpp"
#include "media/yuv_picture.hpp"

namespace saccade {

/// Draws on one target. What it draws does not depend on earlier calls.
class Painter {
 public:
  virtual ~Painter() = default;

  /// `canvas` has even sides, and nobody else holds its pixels. `trail` is the target's centres of late, in order.
  virtual void paint(const YuvPicture& canvas, const Observation& track, const Effect& effect,
                     std::span<const cv::Point2d> trail) = 0;
};

/// Draws a box with the name, the confidence and the trail. It shows the target's state as in the window.
[[nodiscard]] std::unique_ptr<Painter> make_box_painter(const SourceInfo& source);

/// Draws the images of the styling's `pin` effects. Throws InputError if one cannot be read.
[[nodiscard]] std::unique_ptr<Painter> make_pin_painter(const Styling& styling, const SourceInfo& source);

}  // namespace saccade
