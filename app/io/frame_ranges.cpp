#include "io/frame_ranges.hpp"

namespace saccade {

void FrameRanges::add(std::int64_t frame) {
  if (!runs_.empty() && frame <= runs_.back().last + 1) {
    runs_.back().last = frame;
  } else {
    runs_.push_back({frame, frame});
  }
}

std::string FrameRanges::text() const {
  std::string text;
  for (const auto& [first, last] : runs_) {
    if (!text.empty()) text += ", ";
    text += std::to_string(first);
    if (last > first) text += "-" + std::to_string(last);
  }
  return text;
}

}  // namespace saccade
