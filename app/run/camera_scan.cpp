#include "run/camera_scan.hpp"

namespace saccade::project {

CameraScan::CameraScan(const Document& document, CameraLog& camera)
    : document_(document),
      camera_(camera),
      has_poses_(!camera.empty() && camera.find(*camera.first_from(0))->footing != Footing::unasked),
      lens_(document.measuring.lens),
      rows_seen_(rows_in_log()) {}

void CameraScan::drop_if_unfit() {
  if (has_poses_ ? lens_ != document_.measuring.lens : document_.measuring.moving_camera) drop();
}

void CameraScan::drop_if_rows_changed() {
  if (has_poses_ && document_.measuring.moving_camera && rows_seen_ != rows_in_log()) drop();
}

std::optional<int> CameraScan::due() const {
  const std::optional<Range> frames = wanted();
  if (!frames) return std::nullopt;
  if (!camera_.find(frames->first)) return frames->first;
  if (camera_.find(frames->last)) return std::nullopt;
  return watch_ && *camera_.last_until() < frames->last ? *camera_.last_until() + 1 : frames->first;
}

void CameraScan::step(FrameStore& frames) {
  const int index = due().value();
  if (camera_.last_until() != index - 1) drop();
  if (const std::optional<Frame> frame = frames.at(index)) return take(*frame, frames.source().info());
  end_ = std::min(index - 1, frames.find_last());
}

float CameraScan::share_done() const {
  const Range frames = wanted().value_or(Range{});
  return static_cast<float>(due().value_or(frames.last) - frames.first) /
         static_cast<float>(frames.last - frames.first + 1);
}

void CameraScan::take(const Frame& frame, const SourceInfo& source) {
  if (camera_.last_until() >= number_of(frame)) return;
  if (!watch_) {
    watch_.emplace(source, document_.measuring);
    has_poses_ = document_.measuring.moving_camera;
    lens_ = document_.measuring.lens;
  }
  const std::vector<Observation> tracks = document_.observations_at(number_of(frame));
  camera_.set(number_of(frame), watch_->see(frame, tracks));
  rows_seen_ += std::ssize(tracks);
  ++revision_;
}

std::optional<Range> CameraScan::wanted() const {
  Range frames{last_frame, -1};
  for (const auto& [id, target] : document_.targets) {
    frames.first = std::min(frames.first, target.rows.first_from(document_.range.first).value_or(last_frame));
    frames.last = std::max(frames.last, target.rows.last_until(document_.range.last).value_or(-1));
  }
  if (frames.first > frames.last) return std::nullopt;
  for (const int marked : document_.measuring.marked_frames()) {
    if (document_.measuring.moving_camera) frames = {std::min(frames.first, marked), std::max(frames.last, marked)};
  }
  frames.last = std::min(frames.last, end_);
  return frames.first <= frames.last ? std::optional(frames) : std::nullopt;
}

std::int64_t CameraScan::rows_in_log() const {
  std::int64_t count = 0;
  for (const auto& [id, target] : document_.targets) {
    target.rows.for_each(camera_.first_from(0).value_or(0), camera_.last_until().value_or(-1),
                         [&](int, const Observation&) { ++count; });
  }
  return count;
}

void CameraScan::drop() {
  if (!camera_.empty()) ++revision_;
  camera_ = {};
  watch_.reset();
  rows_seen_ = 0;
}

bool read_camera(const Document& document, CameraLog& camera, FrameStore& frames,
                 const std::function<bool()>& keep_going) {
  camera = {};
  for (CameraScan scan(document, camera); scan.due(); scan.step(frames)) {
    if (!keep_going()) return false;
  }
  return true;
}

}  // namespace saccade::project
