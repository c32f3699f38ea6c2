#include "workbench/style_preview.hpp"

namespace saccade::workbench {

std::shared_ptr<const Snapshot> StylePreview::of(const Picture& picture, const SourceInfo& source,
                                                 const project::Document& document, const Styling& styling,
                                                 const std::function<MotionMarks()>& marks, const CloseUp& close_up,
                                                 const measure::FrameLookup& pictures, Revision revision) {
  if (const std::pair wanted(picture.captured, revision);
      std::exchange(made_for_, wanted) == wanted && styling_ == styling && (has_close_ups_ || !close_up))
    return made_;
  made_.reset();
  has_close_ups_ = static_cast<bool>(close_up);
  if (std::exchange(styling_, styling) != styling) {
    views_ = {};
    annotator_.emplace(source, styling);
  }
  if (!annotator_) return nullptr;
  for (const KeyView& view : views_.due(picture.frame, document, styling, pictures)) annotator_->keep_view(view);

  const int now = static_cast<int>(picture.frame.index);
  const int start = std::min(document.range.first, now);
  const int end = std::max(std::min(document.range.last, static_cast<int>(source.frame_count) - 1), now);
  const int first = std::max(now - annotator_->frames_behind(), start);
  const int last = std::min(now + annotator_->frames_ahead(), end);
  annotator_->start_from(document.sure_places(first), document.sure_places(start));
  for (int frame = first; frame <= last; ++frame) {
    std::vector<Observation> tracks = document.observations_at(frame);
    for (Observation& track : tracks) {
      if (close_up && frame == now && styling.takes_mask(track.id)) track.mask = close_up(picture.frame, track);
    }
    annotator_->see(tracks.empty() ? picture.frame.time_s : tracks.front().time_s, tracks);
  }
  auto snapshot = std::make_shared<Snapshot>();
  snapshot->picture = {annotator_->compose(picture.frame, last - now, marks()), {}, Clock::now()};
  if (on_device_) snapshot->picture->on_device = on_device_->copy(snapshot->picture->frame);
  snapshot->source = annotator_->shown();
  return made_ = std::move(snapshot);
}

}  // namespace saccade::workbench
