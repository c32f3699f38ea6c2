#pragma once

#include "engine/model/location.hpp"
#include "engine/project/editor.hpp"
#include "engine/project/frame_store.hpp"
#include "engine/project/target_group.hpp"
#include "formats/project/project.hpp"

namespace saccade::project {

/// Carries out commands on a project and logs them. Nothing but the commands decides which calls the trackers get,
/// which is why running the log again gives the same rows.
class Session {
 public:
  /// Trackers run with the project's seed and tuning, on `backend`, which is `cuda` or `cpu`.
  Session(Project project, Backend backend, int threads, Warn warn, ModelLocation model = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// Throws InputError, with nothing changed, if the command cannot apply.
  void apply(const Command& command, FrameStore& frames);

  /// Whether step() would track anything. `step` goes from a frame to its neighbour.
  [[nodiscard]] bool has_work(const Follow& step) const { return !takers(step).empty(); }

  /// The first step of `run` that has work.
  [[nodiscard]] std::optional<Follow> first_work(const Follow& run) const;

  /// Tracks into `next`, the frame `step.to`. False if there was nothing to do, or a mend has ended.
  bool step(const Follow& step, const Frame& next, FrameStore& frames);

  /// What a Select would outline. It changes nothing.
  [[nodiscard]] Mask preview(const Frame& frame, const Prompt& prompt) { return selector().preview(frame, prompt); }

  void on_progress(LookProgress progress) { progress_ = std::move(progress); }

  /// Goes on with new trackers on another backend. Makes no call to the old ones, which may have failed.
  void restart_on(Backend backend);

  [[nodiscard]] int frames_a_look() const;

  /// The group whose last update found `target` on `frame`, if there still is one.
  [[nodiscard]] TargetGroup* group_at(TargetId target, int frame);
  void time_stages(bool on);

  [[nodiscard]] const Project& project() const { return project_; }
  [[nodiscard]] const Document& document() const { return project_.document; }
  [[nodiscard]] CameraLog& camera() { return project_.document.camera; }  ///< For a CameraScan.
  [[nodiscard]] const Editor& editor() const { return editor_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] TargetId next_id() const { return next_id_; }

  /// Rises with every change to the project.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

 private:
  void run(const Place& place, FrameStore& frames);
  void run(const Select& select, FrameStore& frames);
  void run(const UseFovea& command);
  void run(const Follow& follow, FrameStore& frames);
  void run(const Tune& tune);
  void run(const Import& command);
  void run(const SetRange& command);
  void run(const Calibrate& command) { command.apply_to(project_.document.measuring); }
  void run(const SetMeasuring& command) { editor_.apply(command); }
  void run(const SetLook& command);
  void run(const Tick& tick) { tick.apply_to(project_.document); }
  void run(const Rename& rename) { editor_.apply(rename); }
  void run(Undo) { release(editor_.undo()); }
  void run(Redo) { release(editor_.redo()); }
  void run(Restart);
  void run(const auto& edit) {
    editor_.apply(edit);
    release(edit.target);
  }

  [[nodiscard]] static Frame keyframe_picture(int frame, const std::string& subject, FrameStore& frames);
  void place(const Place& place, const Frame& frame, const Mask& mask, const std::optional<Prompt>& prompt);
  [[nodiscard]] std::unique_ptr<Driver> make_driver();
  Driver& selector();
  void replace_drivers();

  [[nodiscard]] bool takes(TargetId id, const Follow& step) const;
  [[nodiscard]] std::vector<TargetId> takers(const Follow& step) const;
  TargetGroup& group_for(const Follow& step);
  void enlist(TargetId id, const Follow& step, FrameStore& frames);
  bool store(TargetId id, const Follow& step, const Row& row);
  bool mend(TargetId id, const Follow& step, const Row& row);
  void release(std::optional<TargetId> id);
  void log(const Command& command);

  Project project_;
  Editor editor_{project_.document};
  Settings settings_;
  Warn warn_;
  ModelLocation model_;
  LookProgress progress_;
  std::unique_ptr<Driver> selector_;  ///< It has no targets, and outlines keyframes.
  /// Several, so that re-tracking one stretch does not cost the other targets what they have learned. The one used
  /// last stands last.
  SourceInfo source_;  ///< Of the last step.
  std::vector<TargetGroup> groups_;
  /// The rows with which each target's mend would replace sure ones, held back until it has proved itself.
  std::map<TargetId, std::map<int, Row>> proposals_;
  TargetId next_id_ = 0;
  std::uint64_t revision_ = 0;
};

}  // namespace saccade::project
