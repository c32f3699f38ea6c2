#include "engine/project/measure_scope.hpp"

#include "engine/project/run_log.hpp"

namespace saccade::project {

MeasureScope measure_scope(const Document& document, Source& source, std::span<const TargetRequest> targets) {
  const SourceInfo info = source.info();
  MeasureScope scope{{info.width, info.height}, {}, last_frame, [&source](const Position& position) {
                       return frame_number(position, source);
                     }};
  for (const auto& [id, target] : document.targets) {
    scope.targets[id] = target.name;
    if (!target.keyframes.empty()) scope.first_frame = std::min(scope.first_frame, target.keyframes.begin()->first);
  }
  for (TargetId next_id = 0; const TargetRequest& target : targets) {
    scope.targets[next_id++] = target.name;
    scope.first_frame = std::min(scope.first_frame, target.has_start ? scope.frame_of(target.start) : 0);
  }
  scope.first_frame = std::max(scope.first_frame == last_frame ? 0 : scope.first_frame, document.range.first);
  return scope;
}

Measuring measuring_for(Clip& clip, std::span<const TargetRequest> targets, const MeasureChange& change) {
  Document blank;
  blank.range = range_of(clip);
  Measuring measuring;
  if (change) change(measuring, measure_scope(blank, clip.source(), targets));
  for (const int frame : measuring.marked_frames()) {
    if (measuring.moving_camera) clip.check_inside({.frame = frame}, "what is marked for --moving-camera");
  }
  return measuring;
}

}  // namespace saccade::project
