#pragma once

#include <span>

#include "formats/project/project.hpp"

// When each frame was really filmed.
namespace saccade::measure {

struct Tick {
  int frame = 0;
  double time_s = 0;
  bool repeats = false;  ///< It shows what the frame before does.
};

/// Where a target was on a tick, if it was seen, in units of about a pixel. It is a witness to the timing.
using Trace = std::vector<std::optional<Spot>>;

/// Marks the short runs of frames that hardly change between frames that change a lot, or that change less while the
/// targets halt in mid-course.
void mark_repeats(std::span<Tick> ticks, const project::CameraLog& camera, std::span<const Trace> traces);

/// Turns stored times into real ones, which rise strictly. A repeat either took the place of a frame that was dropped,
/// or pads a slower film to a higher rate; the reading under which the traces are smoother is taken.
void find_real_times(std::vector<Tick>& ticks, std::span<const Trace> traces, std::optional<double> capture_fps);

}  // namespace saccade::measure
