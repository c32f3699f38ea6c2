#pragma once

#include <optional>

#include "core/observation.hpp"
#include "core/segmentation/fovea.hpp"
#include "library/fast_tracker.hpp"

namespace saccade {

/// What a person has drawn in a frame, or clicks have picked.
struct Selection {
  Geometry geometry;  ///< The target's turns go on from this one's.
  Mask mask{};        ///< Empty unless the outline in a box is known.
};

struct TargetStart {
  TargetId id = 0;
  Selection selection;
  /// For a quad or a marker that goes on from a later frame: it is learned as selected, and then looked for here.
  std::optional<Geometry> resume_at{};
};

/// What the fovea's last pass over a target saw.
struct PassView {
  Box crop;
  MapView<std::uint8_t> memory;  ///< On the host: the remembered masks as grey squares, one below the other.
};

/// Decides when the fovea's passes run, on the frame that the fast tracker has loaded. This one waits for all that
/// its effort calls for, so its results depend on the frames alone. A live one overrides what differs.
class Scheduler {
 public:
  Scheduler(std::unique_ptr<segmentation::Segmenter> segmenter, segmentation::Effort effort, FastTracker& fast,
            segmentation::Progress progress);
  virtual ~Scheduler() = default;

  /// The fast tracker has loaded another frame.
  void forget_frame() { has_frame_ = false; }
  /// For the fast tracker's frame.
  [[nodiscard]] segmentation::Selector& selector() { return fovea_on_frame().selector(); }

  /// Whether the source can wait for as long as a pass takes.
  [[nodiscard]] virtual bool waits_for_passes() const { return true; }
  /// Completes any pass that is under way. Call it before the fast tracker's targets change, and so before start() and
  /// remove().
  virtual void settle() {}

  virtual void start(std::span<const TargetStart> targets);
  virtual void remove(TargetId id) { fovea_.remove(id); }
  /// Not for a live source.
  void corroborate(TargetId id, const Box& box) { fovea_.corroborate(id, box); }
  /// Takes the fast tracker's tracks of the frame, and corrects them.
  virtual void update(std::span<Track> tracks);

  /// What the last update() has learned of earlier frames.
  [[nodiscard]] virtual std::span<const segmentation::Revision> revisions() const { return fovea_.revisions(); }

  /// It has the target's mask.
  [[nodiscard]] virtual const segmentation::Interlude& interlude(TargetId id) const { return fovea_.interlude(id); }
  [[nodiscard]] virtual std::optional<PassView> last_pass(TargetId id) const;
  /// The frames from the start of the last whole pass to that of the next.
  [[nodiscard]] virtual int frames_per_pass() const { return 1; }

 protected:
  [[nodiscard]] segmentation::FrameSize frame_size() const { return {fast_.width(), fast_.height()}; }

  segmentation::Fovea fovea_;
  FastTracker& fast_;

 private:
  segmentation::Fovea& fovea_on_frame();

  bool has_frame_ = false;  ///< Whether the fovea reads the fast tracker's present frame.
};

/// With a `live_fps` above 0, it is one that keeps pace with a source of that rate.
[[nodiscard]] std::unique_ptr<Scheduler> make_scheduler(std::unique_ptr<segmentation::Segmenter> segmenter,
                                                        segmentation::Effort effort, FastTracker& fast, double live_fps,
                                                        segmentation::Progress progress);

}  // namespace saccade
