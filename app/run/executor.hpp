#pragma once

#include "document/editor.hpp"
#include "document/second_opinion.hpp"
#include "formats/project/project.hpp"
#include "fovea/model_choice.hpp"
#include "run/close_ups.hpp"
#include "run/finder.hpp"
#include "run/frame_store.hpp"
#include "run/reporter.hpp"
#include "run/searched.hpp"
#include "run/target_group.hpp"

namespace saccade::project {

struct ExecutorOptions {
  Backend backend = Backend::cpu;  ///< `cuda` or `cpu`.
  int threads = 0;
  Warn warn = ignore_warning;
  ModelLocation model{};
  // The pipelines get the three below, which PipelineConfig explains.
  double live_fps = 0;
  Ablation ablation{};
  segmentation::Progress progress{};
  std::function<std::unique_ptr<detection::Detector>()> detector{};  ///< As RunSpec's.
};

/// Carries out commands on a project and logs them. Every row that the program or `saccade.track` makes comes through
/// here. Nothing but the commands decides which calls the pipelines get, so running the log again gives the same rows.
class Executor {
 public:
  /// Pipelines run with the project's seed and tuning.
  Executor(Project project, ExecutorOptions options);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  /// Throws InputError, with nothing changed, if the command cannot apply.
  void apply(const Command& command, FrameStore& frames);

  /// Applies a Follow, asking `keep_going` before each step. False if that has stopped it.
  bool follow(Follow run, FrameStore& frames, const std::function<bool()>& keep_going);

  /// Whether step() would track anything. `step` goes from a frame to its neighbour.
  [[nodiscard]] bool has_work(const Follow& step) const {
    return step.mode == Follow::Mode::find || !takers(step).empty();
  }

  /// The first step of `run` that has work.
  [[nodiscard]] std::optional<Follow> first_work(const Follow& run) const;

  /// Tracks into `next`, the frame `step.to`. False if there was nothing to do, or a mend has ended.
  /// `upcoming` is as for Pipeline::step.
  bool step(const Follow& step, const Frame& next, FrameStore& frames, const std::optional<Frame>& upcoming = {});

  /// Learns now the targets that `step` would learn first, while their frame is at hand. It changes no row.
  void prepare(const Follow& step, FrameStore& frames) { enlist(takers(step), step, frames); }
  /// Makes now the pipeline that the first target will need.
  void warm_up() { static_cast<void>(pipeline_on(0)); }
  /// Found targets get ids after this one, which a target that is yet to be placed will have.
  void reserve(TargetId id) { next_id_ = std::max(next_id_, id + 1); }
  /// Frees the rows between each target's last keyframe and this frame, and the found targets that have long
  /// ended with their detections, for a pass that will not come back to them.
  void forget_rows_before(int frame);

  /// What a Select would outline. It changes nothing.
  [[nodiscard]] Mask preview(const Frame& frame, const Prompt& prompt) {
    return pipeline_on(number_of(frame)).preview(frame, prompt);
  }

  /// A row's mask as outputs have it. A live source has time for that only where a GPU keeps pace with it.
  [[nodiscard]] PackedMask close_up(const Frame& frame, const Observation& row);
  [[nodiscard]] CloseUps& close_ups() { return *close_ups_; }

  /// Goes on with new pipelines on another backend. Makes no call to the old ones, which may have failed.
  void restart_on(Backend backend);

  [[nodiscard]] int frames_per_pass() const;

  /// How many later steps may still correct a row.
  [[nodiscard]] int frames_of_hindsight() const {
    return std::max(document().is_sparse() && options_.live_fps == 0 ? segmentation::hindsight_frames : 0,
                    lag_of_finding_);
  }

  /// The group whose last step found `target` on `frame`, if there still is one.
  [[nodiscard]] TargetGroup* group_at(TargetId target, int frame);
  void time_stages(bool on);

  [[nodiscard]] const Project& project() const { return project_; }
  [[nodiscard]] const Document& document() const { return project_.document; }
  [[nodiscard]] CameraLog& camera() { return project_.document.camera; }  ///< For a CameraScan.
  [[nodiscard]] const Editor& editor() const { return editor_; }
  [[nodiscard]] const Searched& searched() const { return searched_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] TargetId next_id() const { return next_id_; }

  /// Rises with every change to the project.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

 private:
  void run(Place command, FrameStore& frames);
  void run(const Select& select, FrameStore& frames);
  void run(const UseFovea& command);
  void run(const Follow& command, FrameStore& frames) {
    follow(command, frames, [] { return true; });
  }
  void run(const Tune& tune);
  void run(const Import& command);
  void run(const Detect& command) { reporter_.add(command); }
  void run(Find command, FrameStore& frames);
  void run(const SetRange& command);
  void run(const SetMeasuring& command) { editor_.apply(command); }
  void run(const SetStyling& command);
  void run(const Tick& tick) { tick.apply_to(project_.document); }
  void run(const Rename& rename) { editor_.apply(rename); }
  void run(Undo) { std::ranges::for_each(editor_.undo(), std::bind_front(&Executor::release, this)); }
  void run(Redo) { std::ranges::for_each(editor_.redo(), std::bind_front(&Executor::release, this)); }
  void run(Restart);
  void run(const auto& edit) {
    editor_.apply(edit);
    release(edit.target);
    if constexpr (requires { edit.other; }) {
      release(edit.other);
      reserve(edit.other);
    }
  }

  [[nodiscard]] static Frame keyframe_picture(int frame, const std::string& subject, FrameStore& frames);
  void place(const Place& place, const Frame& frame, const std::optional<Prompt>& prompt);
  [[nodiscard]] std::unique_ptr<Pipeline> make_pipeline() const;
  /// The one that would track forwards from this frame. A selection there disturbs no other work, and leaves the
  /// frame's encoding where the target's start finds it.
  Pipeline& pipeline_on(int frame) { return group_for({frame, frame + 1})->pipeline(); }
  void replace_pipelines();

  /// Whether a pipeline has brought the target to where the step starts, in its direction.
  [[nodiscard]] bool carries(TargetId id, const Follow& step) const;
  [[nodiscard]] bool takes(TargetId id, const Follow& step) const;
  [[nodiscard]] std::vector<TargetId> takers(const Follow& step) const;
  [[nodiscard]] std::optional<int> next_chance(const Follow& run, int frame) const;
  std::vector<TargetGroup>::iterator group_for(const Follow& step);
  void enlist(std::span<const TargetId> ids, const Follow& step, FrameStore& frames);
  void start(std::span<const TargetStart> targets, const Frame& frame, const Follow& step);
  bool store(TargetId id, const Follow& step, const Observation& row);
  void revise(std::span<const segmentation::Revision> revisions, const Follow& step);
  bool mend(TargetId id, const Follow& step, const Observation& row);
  bool meet(TargetId id, const Follow& step, const Observation& row);
  bool find(const Follow& step, const Frame& next, FrameStore& frames, const std::optional<Frame>& upcoming);
  void start_finding(int frame, FrameStore& frames);
  [[nodiscard]] std::optional<finding::Report> report_on(const Frame& frame, bool is_first, FrameStore& frames);
  void store_found(const Frame& frame, FrameStore& frames);
  void stop_finding();
  void forget_finding();
  void release(TargetId id);
  void log(const Command& command);

  Project project_;
  Editor editor_{project_.document};
  Searched searched_{project_.commands};
  ExecutorOptions options_;
  Settings settings_;
  /// Several, so that re-tracking one stretch does not cost the other targets what they have learned. The one used
  /// last stands last.
  std::vector<TargetGroup> groups_;
  std::optional<CloseUps> close_ups_;
  /// The rows with which each target's mend would replace sure ones, held back until it has proved itself.
  std::map<TargetId, std::map<int, Observation>> proposals_;
  std::map<TargetId, Dispute> disputes_;  ///< Of each target's check, since it last started.
  Reporter reporter_;
  /// While the last group is finding targets. A command that may change a target ends that.
  std::optional<Finder> finder_;
  std::vector<TargetId> drawn_;  ///< Meanwhile, all the other targets.
  int lag_of_finding_ = 0;       ///< On a source that cannot seek.
  TargetId next_id_ = 0;
  std::uint64_t revision_ = 0;
};

/// For a status line. Empty if the fovea runs on every frame.
[[nodiscard]] std::string pacing_text(int frames_per_pass);

}  // namespace saccade::project
