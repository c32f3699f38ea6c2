#pragma once

#include <functional>

#include "core/frame.hpp"
#include "core/observation.hpp"
#include "core/prompt.hpp"
#include "library/diagnostics.hpp"
#include "library/finding/report.hpp"
#include "library/heading.hpp"
#include "library/scheduler.hpp"

namespace saccade {
namespace finding {
class Roster;
}

struct PipelineConfig {
  Settings settings;
  std::shared_ptr<const segmentation::Model> model{};  ///< With one, the fovea runs. choose_model() gives it.
  /// Above 0 for a live source of this rate, which gets as many of the fovea's passes as there is time for.
  double live_fps = 0;
  Ablation ablation{};
  /// Is told what share of a slow pass is done. It may throw to give up a selection, but not a step.
  segmentation::Progress progress{};
  Schedule schedule = Schedule::every_frame;
};

/// The one way from a frame to observations: the fast tracker and, with a model, the fovea. Targets have the caller's
/// ids, and may start and end on any frame. A frame is uploaded once, however many calls in a row are given it.
///
/// It checks every argument before it reads a frame, and throws InputError with nothing changed.
class Pipeline {
 public:
  /// Throws DeviceError if CUDA is demanded and unavailable, or cannot run the model.
  explicit Pipeline(PipelineConfig config);
  ~Pipeline();

  /// What was drawn, with the outline of the thing in a box if the fovea runs. A live source does not wait for that
  /// outline: the target gets its first mask from a later step. It refuses a marker on a blank patch.
  [[nodiscard]] Selection select(const Frame& frame, const Geometry& drawn);
  /// What clicks mean, and the box round it. It needs the fovea, and throws InputError if they mean nothing.
  [[nodiscard]] Selection select(const Frame& frame, const Prompt& prompt);
  /// A close-up of that mask, which is empty if they mean nothing.
  [[nodiscard]] Mask preview(const Frame& frame, const Prompt& prompt);
  /// A finer outline of the thing that `rough` outlines in the frame. It needs the fovea, and changes no target.
  [[nodiscard]] Mask close_up(const Frame& frame, const Mask& rough);

  /// Adds the targets, or starts those that it has afresh. No id may stand twice, or be below 0. A found
  /// target becomes a drawn one.
  void start(const Frame& frame, std::span<const TargetStart> targets);
  void end(TargetId id);
  void end_if(const std::function<bool(TargetId)>& leaves);

  /// Says that another track is sure of this box on the next frame of a file. While the fast tracker agrees with it,
  /// the target gets few passes, whatever the schedule.
  void corroborate(TargetId id, const Box& box) {
    if (has_fovea(id)) scheduler_->corroborate(id, box);
  }

  /// Finds every target in the next frame, and returns observations(). `upcoming` is uploaded meanwhile, in case it is
  /// the frame after. A detector's `report` on the frame starts, corrects and ends found targets, and leaves drawn ones
  /// as they are. It may come on any of the frames.
  std::span<const Observation> step(const Frame& frame, const std::optional<Frame>& upcoming = {},
                                    const std::optional<finding::Report>& report = {});

  /// Whether it has had a report since it was made, or since stop_finding().
  [[nodiscard]] bool is_finding() const { return roster_ != nullptr; }
  /// Ends the found targets, and forgets them.
  void stop_finding();
  [[nodiscard]] bool is_found(TargetId id) const;
  /// What the last step has learned of found targets on earlier frames.
  [[nodiscard]] const finding::Hindsight& hindsight() const;

  /// Each target's latest, in order of id. They last until the next call that changes the pipeline.
  [[nodiscard]] std::span<const Observation> observations() const { return observations_; }
  [[nodiscard]] const Observation& observation(TargetId id) const;
  /// Better tracks for the frames before the last step's, from the passes of a sparse schedule.
  [[nodiscard]] std::span<const segmentation::Revision> revisions() const {
    return scheduler_ ? scheduler_->revisions() : std::span<const segmentation::Revision>();
  }

  /// The mask of the target's latest observation, unpacked.
  [[nodiscard]] const Mask& mask(TargetId id) const;
  [[nodiscard]] bool holds(TargetId id) const;

  void tune(const Tuning& tuning) { fast_.configure(tuning, fast_.ablation()); }

  /// `cuda` or `cpu`.
  [[nodiscard]] Backend backend() const { return fast_.settings().backend; }
  [[nodiscard]] bool has_fovea() const { return scheduler_ != nullptr; }
  /// The fovea looks only at boxes.
  [[nodiscard]] bool has_fovea(TargetId id) const {
    return has_fovea() && observation(id).geometry.kind() == TargetKind::box;
  }
  /// Above 1 while a live source outruns the fovea.
  [[nodiscard]] int frames_per_pass() const { return scheduler_ ? scheduler_->frames_per_pass() : 1; }

  /// Whether a target that has just started has no fovea, and too flat a box to be told from other flat places. With
  /// CUDA it waits for the device.
  [[nodiscard]] bool lacks_texture(TargetId id) { return !scheduler_ && diagnostics().lacks_texture(id); }
  [[nodiscard]] Diagnostics diagnostics() { return Diagnostics(fast_); }
  [[nodiscard]] std::optional<PassView> last_pass(TargetId id) const;

 private:
  void load(const Frame& frame);
  // These two are start() and end() for the trackers alone.
  void learn(const Frame& frame, std::span<const TargetStart> targets);
  void stop(TargetId id);
  void follow(const Frame& frame, std::span<const tracking::Estimate> estimates);
  /// `carried` holds the tracks of the targets on probation, which have no observations.
  void find(const Frame& frame, std::vector<Track> carried, const std::optional<finding::Report>& report);
  [[nodiscard]] Mask meaning_of(const Frame& frame, const Prompt& prompt);
  /// The mask, unless the picture's edge cuts it or it is carried over from an earlier frame.
  [[nodiscard]] const Mask& whole_mask(TargetId id) const;
  /// Where the target stands among the observations, or would.
  [[nodiscard]] std::size_t place_of(TargetId id) const;

  // These keep their pixels, so that no other frame can be mistaken for them.
  Frame loaded_;
  Frame fetched_;  ///< The upcoming frame, with the backend's copy as its image.
  FastTracker fast_;
  std::unique_ptr<Scheduler> scheduler_;     ///< Null without the fovea.
  std::unique_ptr<finding::Roster> roster_;  ///< Null until the first report.
  std::vector<Observation> observations_;
  std::vector<Heading> headings_;    ///< One for each observation.
  std::vector<Track> tracks_;        ///< The boxes'.
  std::vector<Pixel> rows_on_host_;  ///< For a close-up's edge.
  Mask no_mask_;
};

}  // namespace saccade
