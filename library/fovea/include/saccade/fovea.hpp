#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <saccade/detection.hpp>
#include <saccade/errors.hpp>
#include <saccade/image.hpp>
#include <saccade/mask.hpp>
#include <saccade/settings.hpp>
#include <saccade/track.hpp>
#include <span>

namespace saccade {
class TrackerFront;
namespace segmentation {
class Model;
}
}  // namespace saccade

namespace saccade::fovea {

/// The published weights of SAM 2.1 Hiera-tiny. Copies share them, as do all trackers that are given one, on any
/// thread.
class Model {
 public:
  /// Opens `folder`/model.safetensors. Throws InputError if that is missing, cut short, malformed or another model.
  explicit Model(const std::filesystem::path& folder);

 private:
  friend class Tracker;
  std::shared_ptr<const segmentation::Model> weights_;
};

/// Follows targets as saccade::Tracker does, whose rules it shares, and outlines them: a segmentation network runs on
/// a crop round each.
class Tracker {
 public:
  explicit Tracker(const Model& model, const Settings& settings = {});
  /// On a frame that the schedule gives a target no pass, the fast tracker carries its corrected box and last mask.
  Tracker(const Model& model, const Settings& settings, Schedule schedule, double live_fps = 0);

  /// For a camera that gives `live_fps` images a second. The network then runs on a thread of its own, and holds up an
  /// update for less than one image's time. While it takes longer, the fast tracker carries the last corrections and
  /// masks along, so results depend on timing. A box gets its first mask from the first pass that ends.
  Tracker(const Model& model, const Settings& settings, double live_fps);
  ~Tracker();
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;

  /// Each returns the new target's id, and the box that it starts from.
  Track add(const Image& image, const Box& box, Stream stream = {});
  /// Takes up to max_clicks, the first of them inside. Throws InputError if nothing is found there.
  Track add(const Image& image, std::span<const Click> clicks, Extent extent = Extent::whole, Stream stream = {});

  /// Each starts a target afresh, under the same id.
  Track correct(TargetId id, const Image& image, const Box& box, Stream stream = {});
  Track correct(TargetId id, const Image& image, std::span<const Click> clicks, Extent extent = Extent::whole,
                Stream stream = {});

  /// As saccade::Tracker's. The network does not look at these kinds, so they have no masks.
  Track add_quad(const Image& image, const Quad& quad, Stream stream = {});
  Track add_marker(const Image& image, const Marker& marker, Stream stream = {});
  Track correct_quad(TargetId id, const Image& image, const Quad& quad, Stream stream = {});
  Track correct_marker(TargetId id, const Image& image, const Marker& marker, Stream stream = {});
  [[nodiscard]] Quad quad(TargetId id) const;
  [[nodiscard]] Marker centre(TargetId id) const;

  void remove(TargetId id);

  /// Finds every target in the next image. The tracks are in order of id, and last until the tracker's next call.
  std::span<const Track> update(const Image& image, Stream stream = {});
  /// As saccade::Tracker's.
  std::span<const Track> update_with(const Image& image, std::span<const Detection> detections,
                                     std::optional<float> min_score = {}, Stream stream = {});
  [[nodiscard]] std::string name(TargetId id) const;

  /// In the image in which the target was last started or sought; empty if it was not seen there. It lasts until the
  /// tracker's next call. The masks of two targets may overlap.
  [[nodiscard]] const Mask& mask(TargetId id) const;

  /// That mask made finer, by a second pass on a tight crop of that image. It changes no later track.
  [[nodiscard]] Mask close_up(TargetId id, const Image& image, Stream stream = {});

  /// As saccade::Tracker's. That of a long target follows its mask's axis.
  [[nodiscard]] float angle(TargetId id) const;
  void tune(const Tuning& tuning);

  /// `cuda` or `cpu`.
  [[nodiscard]] Backend backend() const;

 private:
  std::unique_ptr<TrackerFront> front_;
};

}  // namespace saccade::fovea
