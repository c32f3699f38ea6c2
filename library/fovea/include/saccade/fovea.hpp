#pragma once

#include <filesystem>
#include <memory>
#include <saccade/errors.hpp>
#include <saccade/image.hpp>
#include <saccade/mask.hpp>
#include <saccade/settings.hpp>
#include <saccade/track.hpp>
#include <span>

namespace saccade::fovea {

/// Any more targets are followed by the fast tracker alone, and have no masks.
inline constexpr int max_outlined = 64;

class Parameters;

/// The published weights of SAM 2.1 Hiera-tiny. Copies share them, as do all trackers that are given one, on any
/// thread.
class Model {
 public:
  /// Opens `folder`/model.safetensors. Throws InputError if that is missing, cut short, malformed or another model.
  explicit Model(const std::filesystem::path& folder);

 private:
  friend class TrackerPair;
  std::shared_ptr<Parameters> parameters_;
};

/// Follows targets as saccade::Tracker does, whose rules it shares, and outlines them: a segmentation network looks at
/// a crop round each. On CUDA it needs the toolkit's cuBLASLt, and throws DeviceError without.
class Tracker {
 public:
  explicit Tracker(const Model& model, const Settings& settings = {});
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

  void remove(TargetId id);

  /// Finds every target in the next image. The tracks are in order of id, and last until the tracker's next call.
  std::span<const Track> update(const Image& image, Stream stream = {});

  /// In the image in which the target was last started or sought; empty if it was not seen there. It lasts until the
  /// tracker's next call. The masks of two targets may overlap.
  [[nodiscard]] const Mask& mask(TargetId id) const;

  /// `cuda` or `cpu`.
  [[nodiscard]] Backend backend() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace saccade::fovea
