#pragma once

#include <functional>
#include <limits>
#include <map>

#include "core/cpu/thread_pool.hpp"
#include "core/segmentation/crop_policy.hpp"
#include "core/segmentation/interlude.hpp"
#include "core/segmentation/schedule.hpp"
#include "core/segmentation/selector.hpp"

namespace saccade::segmentation {

/// What one target's last pass saw. The pictures lie on the host, and last until the fovea's next call.
struct PassInspection {
  Box crop;
  std::span<const std::uint8_t> memory;  ///< As TargetMemory::pictures().
};

/// Runs a segmentation network on a crop round each target, steered by the fast tracker.
class Fovea {
 public:
  /// `threads` is as in Settings.
  explicit Fovea(std::unique_ptr<Segmenter> segmenter, Effort effort = {}, int threads = 0);
  ~Fovea();
  Fovea(const Fovea&) = delete;
  Fovea& operator=(const Fovea&) = delete;

  void on_progress(Progress progress) { progress_ = std::move(progress); }

  /// The frame for the calls below, complete and in the device's memory.
  void load(const tracking::Pyramid& frame);

  /// The same for a frame of this size in the fovea's own memory, which it returns to be filled.
  [[nodiscard]] Pixel* load_own(tracking::Pyramid frame);
  [[nodiscard]] const tracking::Pyramid& frame() const { return frame_; }

  [[nodiscard]] Selector& selector() { return selector_; }

  /// Starts a target afresh, from its mask, or from its box if that is empty.
  void start(TargetId id, const Box& box, const Mask& mask);
  void remove(TargetId id);

  /// Another track is sure of this box on the frame of the next choose_due().
  void corroborate(TargetId id, const Box& box) { targets_.at(id).corroboration = box; }

  /// Takes the fast tracker's tracks of a frame, one for each target, and chooses those that need a pass most. It
  /// carries the others. If it returns true, load the frame and call run_passes() while the tracks last.
  [[nodiscard]] bool choose_due(std::span<Track> tracks, FrameSize frame);
  /// Corrects the chosen tracks. Calls redirect(id, box) for each that the fast tracker should go on from elsewhere.
  void run_passes(const std::function<void(TargetId, const Box&)>& redirect, const Progress& progress);
  /// Corrects a fast track by its target's last pass.
  void carry(Track& track, FrameSize frame);

  /// What the last frame's passes have learned of earlier frames.
  [[nodiscard]] std::span<const Revision> revisions() const { return revisions_; }
  [[nodiscard]] const Progress& progress() const { return progress_; }
  [[nodiscard]] bool holds(TargetId id) const { return targets_.contains(id); }
  [[nodiscard]] const Interlude& interlude(TargetId id) const { return targets_.at(id).interlude; }
  [[nodiscard]] PassInspection inspect(TargetId id) const;

 private:
  struct SegmentedTarget {
    std::unique_ptr<TargetMemory> memory;
    CropPolicy policy;
    Box crop;
    Box bounds;  ///< The box round the mask.
    Interlude interlude;
    /// When two targets claim one mask, the stronger keeps it. A first mask, which a person gave, beats any other.
    float strength = std::numeric_limits<float>::infinity();
    /// Targets that were started on the same pixels in the same frame. The person meant that, so they may share a mask.
    std::vector<TargetId> companions{};
    std::optional<Box> corroboration{};
  };

  /// The mask that is taken from one prediction.
  struct Choice {
    int candidate = 0;
    Outline outline;
    Outline rival;  ///< Storage for the others.
    Mask mask;      ///< Of `outline`.
  };

  void run_pass(std::span<Track* const> tracks, const Progress& progress);
  void choose(SegmentedTarget& target, const Prediction& prediction, Choice& choice) const;
  void conclude(SegmentedTarget& target, Track& track, int picture, const Scores& scores);
  [[nodiscard]] bool is_taken(TargetId id, const SegmentedTarget& target, const Mask& mask) const;
  [[nodiscard]] bool has_neighbour(const SegmentedTarget& target, const Box& fast) const;

  std::unique_ptr<Segmenter> segmenter_;
  Effort effort_;
  Progress progress_;
  tracking::Pyramid frame_;
  std::shared_ptr<void> own_pixels_;
  int own_capacity_ = 0;
  Selector selector_{*segmenter_, progress_};
  std::map<TargetId, SegmentedTarget> targets_;
  std::vector<Choice> choices_;  ///< For each picture of a pass.
  cpu::ThreadPool pool_;
  std::vector<Query> queries_;
  std::vector<Revision> revisions_;
  std::vector<Track*> due_;  ///< The frame's tracks that get a pass.
};

}  // namespace saccade::segmentation
