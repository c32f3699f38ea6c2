#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <saccade/fovea.hpp>
#include <saccade/tracker.hpp>
#include <variant>

#include "outlined_track.hpp"

namespace saccade::python {

/// The library's tracker, or with a model its fovea's, on Python's arrays. Each call needs the GIL and lets go of it
/// while it works. Calls from several threads take turns.
class ArrayTracker {
 public:
  ArrayTracker(const Settings& settings, PixelFormat colour, const fovea::Model* model);

  /// Each adds a target, or with an id starts that one afresh. A point needs the fovea.
  OutlinedTrack start_in_box(std::optional<TargetId> id, nb::handle frame, const Box& box);
  OutlinedTrack start_at_point(std::optional<TargetId> id, nb::handle frame, const Click& click);

  void remove(TargetId id);
  nb::list update(nb::handle frame);

  /// How long the C++ tracker's part of the last update took, which the benchmark compares with the whole call.
  [[nodiscard]] std::chrono::nanoseconds cpp_time() const { return cpp_time_; }

 private:
  /// Calls work(image) in this tracker's turn, without the GIL.
  template <class Work>
  auto with_image(nb::handle frame, const Work& work);

  [[nodiscard]] Image image_of(const Pixels& pixels);
  [[nodiscard]] Stream stream() const { return gpu_ ? gpu_->stream() : Stream{}; }
  [[nodiscard]] OutlinedTrack outlined(const Track& track, const Image& image) const;

  std::mutex turn_;
  std::shared_ptr<Gpu> gpu_;
  std::variant<Tracker, fovea::Tracker> tracker_;
  PixelFormat colour_;
  std::vector<std::uint8_t> packed_;
  std::chrono::nanoseconds cpp_time_{};
};

}  // namespace saccade::python
