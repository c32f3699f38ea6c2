#pragma once

#include <functional>
#include <optional>
#include <saccade/fovea.hpp>

#include "library/diagnostics.hpp"

namespace saccade::fovea {

class Fovea;
class LiveLooks;

inline constexpr const char* model_file_name = "model.safetensors";

/// Where a target starts.
struct Selection {
  Box box;
  Mask mask{};  ///< Empty if only the box is known.
};

struct TargetStart {
  TargetId id = 0;
  Selection selection;
};

/// What the fovea's last look at a target saw.
struct LookView {
  Box crop;
  MapView<std::uint8_t> memory;  ///< On the host: the remembered masks as grey squares, one below the other.
};

/// Why the fovea cannot run on a backend that the fast tracker can. Empty if it can.
[[nodiscard]] std::string obstacle_on(Backend backend);

/// cuBLASLt's kernels get into a CUDA graph only by capture, which fails any other thread that waits for the whole
/// device. So the fovea launches its kernels singly, unless a program that has no such thread calls this.
void allow_graph_capture(bool allowed);

/// The fast tracker and, if there is a model, the fovea, on one copy of each frame. The public fovea::Tracker and the
/// program's driver both stand on it; it is not installed.
class TrackerPair {
 public:
  TrackerPair(const Settings& settings, const std::optional<Model>& model);
  ~TrackerPair();

  /// As FastTracker's.
  void load(const Image& image, Stream stream);

  /// The thing in a box. Without a fovea it has no mask.
  [[nodiscard]] Selection select(const Box& box);
  /// These need a fovea. The second gives what the clicks may mean, by Extent, and the first throws InputError if they
  /// mean nothing.
  [[nodiscard]] Selection select(std::span<const Click> clicks, Extent extent);
  [[nodiscard]] std::array<Mask, 3> meanings(std::span<const Click> clicks);

  void start(std::span<const TargetStart> targets);
  void remove(TargetId id);
  std::span<const Track> update();

  /// Empty unless the fovea sees the target.
  [[nodiscard]] const Mask& mask(TargetId id) const;
  [[nodiscard]] std::optional<LookView> last_look(TargetId id) const;

  [[nodiscard]] bool has_fovea() const { return fovea_ != nullptr; }
  /// Whether one more target would have a fovea.
  [[nodiscard]] bool has_room() const;
  [[nodiscard]] bool outlines(TargetId id) const;

  /// For a live source, before any target starts: from then on a slow look holds up no frame. See LiveLooks.
  void keep_pace(double frames_per_second);
  /// Above 1 while such a source outruns the fovea.
  [[nodiscard]] int frames_a_look() const;

  /// `progress` is told what share of a slow look is done.
  void on_progress(std::function<void(float)> progress);

  [[nodiscard]] FastTracker& fast() { return fast_; }
  [[nodiscard]] const FastTracker& fast() const { return fast_; }

 private:
  Fovea& fovea_on_frame();

  FastTracker fast_;
  std::unique_ptr<Fovea> fovea_;
  std::unique_ptr<LiveLooks> live_;
  bool fovea_has_frame_ = false;
  int width_ = 0;
  int height_ = 0;
  std::vector<Track> tracks_;
  Mask no_mask_;
};

}  // namespace saccade::fovea
