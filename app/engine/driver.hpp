#pragma once

#include <functional>
#include <numbers>

#include "common/packed_mask.hpp"
#include "common/prompt.hpp"
#include "common/warn.hpp"
#include "fovea/tracker_pair.hpp"
#include "media/source.hpp"

namespace saccade {

using fovea::Selection;
using fovea::TargetStart;

/// Is told what share of a slow look is done. It may throw to give up a selection, but not a step.
using LookProgress = std::function<void(float)>;

/// For a status line; empty if the fovea looks at every frame.
[[nodiscard]] std::string looks_text(int frames_a_look);

/// The one way from a frame to rows and masks. A batch run, a project and an evaluation all take it, and differ only
/// in which frames they bring and where the rows go. Targets keep the caller's ids, and a frame is uploaded once
/// however many calls it takes.
class Driver {
 public:
  /// With a model it has the fovea.
  explicit Driver(const Settings& settings, const std::optional<fovea::Model>& model = {}, Warn warn = ignore_warning)
      : trackers_(settings, model), warn_(std::move(warn)) {}

  /// As TrackerPair's.
  [[nodiscard]] Selection select(const Frame& frame, const Box& box);
  [[nodiscard]] Selection select(const Frame& frame, const Prompt& prompt);
  [[nodiscard]] Mask preview(const Frame& frame, const Prompt& prompt);

  /// Adds the targets, and returns those whose boxes have too little texture to follow.
  std::vector<TargetId> start(const Frame& frame, std::span<const TargetStart> targets);

  /// Finds every target in the next frame. The rows are in order of id, and last until the next call. `upcoming` is
  /// uploaded meanwhile, in case it is the frame after.
  std::span<const Track> step(const Frame& frame, const std::optional<Frame>& upcoming = {});

  /// On the last frame.
  [[nodiscard]] PackedMask mask(TargetId id) const { return PackedMask(trackers_.mask(id)); }

  /// Before any target starts. A file gets every look of the fovea; a live source gets as many as there is time for.
  void suit(const SourceInfo& source) {
    if (source.live) trackers_.keep_pace(source.fps > 0 ? source.fps : 30);
  }
  [[nodiscard]] int frames_a_look() const { return trackers_.frames_a_look(); }

  /// In degrees clockwise. With CUDA it waits for the device, so ask only if it is needed.
  [[nodiscard]] float angle(TargetId id) { return diagnostics().angle(id) * (180 / std::numbers::pi_v<float>); }

  void drop_if(const std::function<bool(TargetId)>& leaves);
  void tune(const Tuning& tuning) { trackers_.fast().configure(tuning, trackers_.fast().ablation()); }
  void on_progress(LookProgress progress) { trackers_.on_progress(std::move(progress)); }

  [[nodiscard]] int size() const { return static_cast<int>(trackers_.fast().ids().size()); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] bool holds(TargetId id) const { return trackers_.fast().holds(id); }
  [[nodiscard]] bool has_fovea() const { return trackers_.has_fovea(); }
  [[nodiscard]] bool has_room() const { return trackers_.has_room(); }
  [[nodiscard]] Backend backend() const { return trackers_.fast().settings().backend; }
  [[nodiscard]] Diagnostics diagnostics() { return Diagnostics(trackers_.fast()); }
  [[nodiscard]] std::optional<fovea::LookView> last_look(TargetId id) const { return trackers_.last_look(id); }

 private:
  void load(const Frame& frame);

  // These keep their pixels, so that no other frame can be mistaken for them.
  Frame loaded_;
  Frame fetched_;  ///< Its image is the backend's copy.
  fovea::TrackerPair trackers_;
  Warn warn_;
  bool warned_of_crowd_ = false;
};

}  // namespace saccade
