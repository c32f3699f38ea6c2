#pragma once

#include "workbench/playback_clock.hpp"
#include "workbench/work.hpp"

namespace saccade::workbench {

/// Moves the playhead, and tracks into each frame that it plays.
class Playback {
 public:
  /// With `measures_on_close`, it reads the camera off frames that pass only once.
  Playback(Work& work, bool measures_on_close) : work_(work), measures_on_close_(measures_on_close) {}

  void handle(const Play& play);
  void handle(const SetPlayback& playback);
  void handle(const Seek& seek);
  void handle(const Step& step);

  /// Plays the next frame if that is due, and returns how long it is until one is.
  Clock::duration work();
  void describe(Snapshot& snapshot) const;

  void show(const Frame& frame);
  /// Reads the camera off the frame shown, if that is wanted and the source cannot come back to it.
  void watch_passing_frame();

 private:
  void advance(const Frame& next);
  void restart_clock() { clock_.start(work_.picture.frame.time_s, playback_.speed, Clock::now()); }

  Work& work_;
  bool measures_on_close_;
  SetPlayback playback_;
  PlaybackClock clock_;
  float track_ms_ = 0;
  float frame_interval_ms_ = 0;
  Clock::time_point advanced_;
};

}  // namespace saccade::workbench
