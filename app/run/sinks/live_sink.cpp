#include "run/sinks/live_sink.hpp"

#include "document/gaps.hpp"
#include "media/live/live_source.hpp"
#include "run/frame_store.hpp"

namespace saccade {

LiveSink::LiveSink(const RunSpec& spec, const Styling& styling, const SourceInfo& source,
                   const project::Document& document, RecordingSink::MarksAt marks_at, FrameDetails details)
    : source_(source),
      document_(document),
      marks_at_(std::move(marks_at)),
      details_(std::move(details)),
      has_other_outputs_(spec.receivers.size() + spec.osc.size() > 1 || !spec.out.path.empty() ||
                         !spec.record.path.empty() || !spec.save.empty() || !spec.masks.empty() ||
                         spec.measures_anything()) {
  constexpr std::size_t backlog = 64;  // A pipe's frames may come in bursts.
  for (const HostAndPort& receiver : spec.osc) {
    coordinates_.emplace_back(
        "OSC " + receiver.text(), backlog, [=](const std::stop_token& /*stop*/) { return connect_osc(receiver); },
        spec.warn);
  }
  if (spec.receivers.empty()) return;
  RecordOptions options{{}, styling, spec.record.encoder, spec.record.encoder_options, spec.warn};
  options.camera_driver = spec.record.camera_driver;
  pictures_.emplace(spec.receivers, options, source, spec.is_interactive && !source.live);
}

void LiveSink::add(const Frame& frame, std::span<const Observation> rows) {
  if (source_.seekable) keep_pace(frame.time_s);
  send(frame, rows);
  if (!has_other_outputs_ && status().front().state == OutletStatus::State::closed)
    throw PipeClosed("cannot write standard output: its reader has left");
}

/// Time that tracking has lost is not made up, since the receivers would get a burst.
void LiveSink::keep_pace(double time_s) {
  constexpr double longest_wait_s = 1, most_late_s = 0.1;
  const double now_s = wall_time_s();
  const double due_s =
      clock_ahead_s_ ? std::clamp(time_s + *clock_ahead_s_, now_s - most_late_s, now_s + longest_wait_s) : now_s;
  clock_ahead_s_ = due_s - time_s;
  if (due_s > now_s) pause_for(due_s - now_s, {});
}

void LiveSink::send(const Frame& frame, std::span<const Observation> rows) {
  for (Outlet<OscFrame>& outlet : coordinates_)
    outlet.push({frame.index, frame.time_s, source_.width, source_.height, {rows.begin(), rows.end()}});
  if (pictures_) send_picture(frame, rows);
}

void LiveSink::send_picture(const Frame& frame, std::span<const Observation> rows) {
  Styling styling = document_.styling;
  styling.framing.handovers.clear();  // A handover starts no new take, or the pan would forget its path and jump.
  const int index = project::number_of(frame);
  held_because_ = {};
  if (document_.lacks_covers()) {
    held_because_ = "the picture is held until the detector has reported";
  } else if (styling.hides_new_targets() && document_.targets.empty() && document_.watch == project::Watch::none) {
    held_because_ = "the picture is held until there is a target to hide";
  } else if (project::cover_without_place(document_, index) != nullptr) {
    held_because_ = "the picture is held where a hidden target is not tracked";
  }
  if (!held_because_.empty()) return;

  const bool follows_on = take_ && take_->styling == styling && frame.index == last_picture_ + 1;
  last_picture_ = frame.index;
  const bool is_restyled = !take_ || take_->styling != styling;
  if (is_restyled) views_ = {};
  const std::vector<KeyView> fresh = views_.due(frame, document_, styling, details_.picture);
  if (!follows_on || !fresh.empty()) {
    Take take{styling, document_.sure_places(index), is_restyled ? std::vector<KeyView>() : take_->views};
    for (const KeyView& view : fresh) {
      std::erase_if(take.views, [&](const KeyView& earlier) { return earlier.id == view.id; });
      take.views.push_back(view);
    }
    take_ = std::make_shared<Take>(std::move(take));
  }
  std::vector<Observation> fine(rows.begin(), rows.end());
  for (Observation& row : fine) {
    if (details_.close_up && styling.takes_mask(row.id)) row.mask = details_.close_up(frame, row);
  }
  pictures_->write(frame, std::move(fine), marks_at_(index), take_, document_.styling.framing);
}

void LiveSink::finish(const RunEnd& /*end*/) {
  for (Outlet<OscFrame>& outlet : coordinates_) outlet.finish();
  if (pictures_) pictures_->finish();
}

std::vector<OutletStatus> LiveSink::status() const {
  std::vector<OutletStatus> all = pictures_ ? pictures_->status() : std::vector<OutletStatus>();
  for (const Outlet<OscFrame>& outlet : coordinates_) all.push_back(outlet.status());
  return all;
}

}  // namespace saccade
