#include "workbench/playback.hpp"

#include <algorithm>
#include <utility>

namespace saccade::workbench {
namespace {

void smooth(float& mean_ms, Clock::duration sample) {
  const float sample_ms = std::chrono::duration<float, std::milli>(sample).count();
  mean_ms = mean_ms == 0 ? sample_ms : mean_ms + 0.1F * (sample_ms - mean_ms);
}

}  // namespace

void Playback::handle(const Play& play) {
  const bool live = work_.footage.info().live;
  work_.playing = play.on || live;
  if (!play.on || live) return;
  const project::Range range = work_.document().range;
  if (work_.shown() < range.first || work_.shown() >= range.last || !work_.footage.frames().at(work_.shown() + 1)) {
    handle(Seek{range.first});
  }
  if (work_.footage.offline().empty() && !work_.jobs.behind(work_.shown())) work_.jobs.add({0, work_.shown()});
  restart_clock();
  frame_interval_ms_ = 0;
  advanced_ = Clock::now();
}

void Playback::handle(const SetPlayback& playback) {
  playback_ = playback;
  restart_clock();
}

void Playback::handle(const Seek& seek) {
  if (work_.footage.info().live) return;
  project::FrameStore& frames = work_.footage.frames();
  const std::int64_t wanted = seek.time_s ? frames.source().frame_at(*seek.time_s) : seek.frame;
  std::optional<Frame> frame = frames.at(static_cast<int>(std::clamp<std::int64_t>(wanted, 0, project::last_frame)));
  // Reading past the end has taught the source its true length.
  if (!frame) frame = frames.at(static_cast<int>(frames.source().info().frame_count) - 1);
  if (frame && frame->index != work_.shown()) show(*frame);
  restart_clock();
}

void Playback::handle(const Step& step) {
  if (work_.footage.info().live) return;
  work_.playing = false;
  const int wanted = work_.shown() + step.frames;
  if (step.frames != 1 || work_.jobs.behind(wanted)) return handle(Seek{wanted});
  if (const std::optional<Frame> next = work_.footage.frames().at(wanted)) advance(*next);
}

Clock::duration Playback::work() {
  if (!work_.playing) return Clock::duration::max();
  project::FrameStore& frames = work_.footage.frames();
  if (work_.footage.info().live) {
    if (const std::optional<Frame> next = frames.capture(std::chrono::milliseconds(10))) advance(*next);
    return {};
  }
  const int shown = work_.shown();
  if (work_.jobs.behind(shown + 1) || (work_.jobs.is_finding() && work_.search.leaves_bare(shown + 1))) {
    advanced_ = Clock::now();  // Catching up is no part of the frame rate.
    return {};
  }
  std::optional<Recording>& recording = work_.recording;
  if (recording && !recording->in_background() && recording->due()) return {};
  if (!work_.footage.info().seekable && !frames.kept_after(shown) &&
      !frames.source().wait(std::chrono::milliseconds(10)))
    return {};
  const project::Range range = work_.document().range;
  const std::optional<Frame> next = shown < range.last ? frames.at(shown + 1) : std::nullopt;
  if (!next) {
    if (recording) recording->end_at(shown);
    work_.playing = playback_.loop && shown > range.first;
    if (work_.playing) handle(Seek{range.first});
    work_.changed = true;
    return {};
  }
  const Clock::duration wait = clock_.wait_for(next->time_s, Clock::now());
  if (wait == Clock::duration::zero()) advance(*next);
  return wait;
}

void Playback::describe(Snapshot& snapshot) const {
  snapshot.picture = work_.picture;
  snapshot.playing = work_.playing;
  snapshot.track_ms = track_ms_;
  const bool moves = work_.playing && frame_interval_ms_ > 0 && !work_.footage.live().stalled;
  snapshot.frames_per_second = moves ? 1000 / frame_interval_ms_ : 0;
}

void Playback::show(const Frame& frame) {
  const auto waited = std::chrono::duration<double>(work_.footage.frames().source().live_status().latency_s);
  const Clock::time_point captured = Clock::now() - std::chrono::duration_cast<Clock::duration>(waited);
  const bool on_gpu = work_.memory->memory() == Memory::device;
  work_.picture = {frame, on_gpu ? std::optional(work_.memory->bring(frame)) : std::nullopt, captured};
  work_.preview = {};
  work_.insight.reset();
  work_.changed = true;
}

void Playback::watch_passing_frame() {
  const Footage& footage = work_.footage;
  const bool wanted = work_.wants_measures() || work_.document().measuring.moving_camera || measures_on_close_;
  if (wanted && footage.offline().empty() && !footage.info().seekable) {
    work_.measurer.scan().take(work_.picture.frame, footage.info());
  }
}

void Playback::advance(const Frame& next) {
  const Clock::time_point start = Clock::now();
  const int from = work_.shown();
  if (work_.recording) work_.recording->played(from);
  show(next);
  if (work_.footage.offline().empty() &&
      work_.executor.step({from, work_.shown()}, work_.picture.on_device.value_or(next), work_.footage.frames())) {
    smooth(track_ms_, Clock::now() - start);
  }
  watch_passing_frame();
  smooth(frame_interval_ms_, start - std::exchange(advanced_, start));
}

}  // namespace saccade::workbench
