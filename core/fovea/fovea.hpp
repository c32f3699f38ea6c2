#pragma once

#include <limits>
#include <map>

#include "core/fovea/arbiter.hpp"
#include "core/fovea/gaze.hpp"
#include "core/fovea/selector.hpp"

namespace saccade::fovea {

/// What one target's last look saw. The pictures lie on the host, and last until the fovea's next call.
struct LookInspection {
  Box crop;
  std::span<const std::uint8_t> memory;  ///< As TargetMemory::pictures().
};

/// Looks at a crop round each target with a segmentation network, steered by the fast tracker.
class Fovea {
 public:
  Fovea(std::unique_ptr<Device> device, std::shared_ptr<Parameters> parameters, int capacity);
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

  /// Starts a target afresh, from its mask, or from its box if that is empty. Does nothing if it is full of others.
  void start(TargetId id, const Box& box, const Mask& mask);
  void remove(TargetId id);

  /// Takes the fast tracker's tracks of the frame, and replaces those of its own targets by the arbiter's. Calls
  /// redirect(id, box) for each that the fast tracker should go on from elsewhere.
  void update(std::span<Track> tracks, const std::function<void(TargetId, const Box&)>& redirect,
              const Progress& progress);
  [[nodiscard]] const Progress& progress() const { return progress_; }

  [[nodiscard]] bool holds(TargetId id) const { return targets_.contains(id); }
  [[nodiscard]] bool full() const { return std::ssize(targets_) == capacity_; }
  /// Empty while the target is not seen.
  [[nodiscard]] const Mask& mask(TargetId id) const { return targets_.at(id).mask; }
  [[nodiscard]] LookInspection inspect(TargetId id) const;

 private:
  struct Target {
    TargetMemory memory;
    Gaze gaze;
    Mask mask;
    Box crop;
    Box bounds;  ///< Of the mask.
    Arbiter arbiter{};
    /// Of its right to its mask. A first mask, which a person gave, has the most.
    float strength = std::numeric_limits<float>::infinity();
    /// Those that were started on the same pixels in the same frame, which the person then meant.
    std::vector<TargetId> companions{};
  };

  void look(std::span<Track* const> tracks, const Progress& progress);
  int choose(const Target& target, const Answer& answer);
  void conclude(Target& target, Track& track, const Answer& answer, MemoryRequest& request);
  [[nodiscard]] bool is_taken(TargetId id, const Target& target) const;
  LookPass& pass_for(int batch);

  std::shared_ptr<Parameters> parameters_;
  std::unique_ptr<Device> device_;
  int capacity_;
  Progress progress_;
  tracking::Pyramid frame_;
  Buffer own_pixels_;
  int own_capacity_ = 0;
  Selector selector_{*device_, *parameters_, progress_};
  std::map<TargetId, Target> targets_;
  std::map<int, LookPass> passes_;  ///< By batch: a full one, and one for the rest.
  Outline chosen_;
  Outline rival_;
  std::vector<LookRequest> requests_;
  std::vector<Track*> looked_at_;
};

}  // namespace saccade::fovea
