#pragma once

#include "workbench/outputs.hpp"
#include "workbench/playback.hpp"
#include "workbench/views.hpp"

namespace saccade::workbench {

/// One open source with its project. It hands each request to the part that takes it, and has them work in turn.
/// What takes longer than a few frames, such as saving, shows as the workbench's Activity.
class OpenProject {
 public:
  /// Throws InputError if a box, a position or an output of the request is unusable.
  OpenProject(const Open& request, project::LoadedProject loaded, Notify notify, segmentation::Progress progress);

  template <class Kind>
  void handle(const Kind& request) {
    if constexpr (requires { playback_.handle(request); }) {
      playback_.handle(request);
    } else if constexpr (requires { editing_.handle(request); }) {
      editing_.handle(request);
    } else if constexpr (requires { outputs_.handle(request); }) {
      outputs_.handle(request);
    } else {
      views_->handle(request);
    }
  }
  void handle(const Cancel&);
  void handle(const Relink& relink);

  /// Does the next piece of work, and returns how long there is until more is due.
  Clock::duration work();

  /// Whether describe() has anything new to say since this was last asked.
  [[nodiscard]] bool take_changes() { return std::exchange(work_.changed, false); }
  void describe(Snapshot& snapshot);

  /// After an error: stops playing and all background work, and completes the recording.
  void halt();
  /// After a failure of CUDA: halts, autosaves, and goes on with the CPU.
  void leave_gpu(const std::string& reason);

  /// Stops playing. True once the outputs lack nothing more; until then, call work().
  [[nodiscard]] bool wind_down();
  [[nodiscard]] Outputs& outputs() { return outputs_; }

 private:
  void set_up(const RunSpec& spec);

  std::string backend_detail_;
  Work work_;
  Playback playback_;
  Editing editing_{work_};
  Outputs outputs_;
  std::optional<Views> views_;  ///< They are made anew if CUDA fails.
};

}  // namespace saccade::workbench
