#pragma once

#include <span>

#include "core/tracking/target.hpp"

namespace saccade::tracking {

/// The seam between a Tracker and a backend. Targets lie in slots from 0 up; arguments are already checked.
class Engine {
 public:
  virtual ~Engine() = default;

  /// Starts the target in `slot` afresh, or adds one if `slot` is the number of targets.
  virtual void start(int slot, const Image& image, const TargetState& first, Stream stream) = 0;

  /// Moves the last target into `slot`.
  virtual void remove(int slot) = 0;

  /// The tracks by slot, without their ids.
  virtual std::span<const Track> update(const Image& image, Stream stream) = 0;

  virtual void configure(const Tuning& tuning, const Ablation& ablation) = 0;

  /// Waits for queued work. The scene's pointers lie in the backend's memory; read() copies from there.
  virtual const Scene& settled_scene() = 0;
  virtual void read(void* host, const void* backend, std::size_t bytes) = 0;

  virtual void time_stages(bool on) = 0;
  [[nodiscard]] virtual std::span<const StageTime> stage_times() const = 0;
};

}  // namespace saccade::tracking
