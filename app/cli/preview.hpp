#pragma once

#include <chrono>
#include <vector>

#include "cli/plain_window.hpp"
#include "media/annotator.hpp"
#include "media/converter.hpp"
#include "run/clip.hpp"
#include "run/plan.hpp"
#include "run/sinks/sink.hpp"

namespace saccade::cli {

/// The window of --select and --preview.
class Preview final : public Sink {
 public:
  /// Throws InputError if there is no display.
  explicit Preview(const SourceInfo& source);

  /// Lets the person draw boxes on the clip's first frame, or on a live picture, which stands still once they begin.
  /// The clip then starts on that frame. Empty if they cancel.
  [[nodiscard]] std::vector<Box> select(Clip& clip, const KeepGoing& keep_going);

  /// Takes the run's styling if that hides, so that the screen shows nobody whom the recording would not. It is blank
  /// until
  /// the first frame, which may come only after all the tracking.
  void prepare_for(const Plan& plan);

  [[nodiscard]] bool needs_every_frame() const override { return comes_after_tracking_; }

  /// Shows up to about 30 frames a second, and lets the rest pass.
  void add(const Frame& frame, std::span<const Observation> tracks) override;

  /// Handles the window's events. False once the person has asked to stop.
  [[nodiscard]] bool keep_going();

 private:
  using Clock = std::chrono::steady_clock;

  void display(const Frame& frame);

  SourceInfo source_;
  std::unique_ptr<PlainWindow> window_;
  std::optional<Annotator> annotator_;
  bool comes_after_tracking_ = false;
  Converter converter_;
  Clock::time_point next_show_;
  Clock::time_point next_poll_;
};

}  // namespace saccade::cli
