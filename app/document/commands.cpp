#include "document/commands.hpp"

namespace saccade::project {

void Detect::apply_to(Document& document) const {
  std::map<int, std::vector<Detection>> by_frame;
  for (const auto& [frame, detection] : rows) by_frame[frame].push_back(detection);
  for (const auto& [frame, detections] : by_frame) document.keep_detections(frame, detections, min_score);
}

}  // namespace saccade::project
