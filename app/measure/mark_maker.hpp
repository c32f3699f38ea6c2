#pragma once

#include <functional>

#include "document/motion_marks.hpp"
#include "measure/measurements.hpp"
#include "media/converter.hpp"

namespace saccade::measure {

/// The source's frame of this number, if it can be had.
using FrameLookup = std::function<std::optional<Frame>(int)>;

/// Shows measurements on the video: fixed to the ground, if the camera moves.
class MarkMaker {
 public:
  static constexpr std::size_t max_stamps = 48;  ///< Of a target; the oldest go.

  /// What the document asks to be drawn on a frame. A styling that hides anything gets no strobe, which would show it.
  [[nodiscard]] MotionMarks marks_at(int frame, const Measurements& measurements, const project::Document& document,
                                     const FrameLookup& pictures);

 private:
  struct Kept {
    Box box;
    PackedMask mask;
    Stamp stamp;
  };

  [[nodiscard]] std::optional<Stamp> stamp_of(TargetId id, int frame, const Observation& row,
                                              const FrameLookup& pictures);

  std::map<std::pair<TargetId, int>, Kept> shelf_;  ///< By target and frame.
  Converter converter_;
  std::optional<Frame> converted_;
};

}  // namespace saccade::measure
