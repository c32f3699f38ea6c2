#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <saccade/settings.hpp>
#include <span>

#include "core/image/sampler.hpp"
#include "core/model_id.hpp"

// All that the fovea knows of a segmentation model.
namespace saccade::segmentation {

inline constexpr int candidates = 4;  ///< Masks in a prediction.
inline constexpr int max_logit_side = 256;
/// A logit is stored in a byte, as this many steps a unit.
inline constexpr float logit_steps = 8;

/// Is told what share of a pass is done, by a backend that is slow enough for that to matter.
using Progress = std::function<void(float)>;

struct alignas(16) Scores {
  float quality[candidates];  ///< Each mask's predicted overlap with the truth, from 0 to 1.
  float visible;              ///< The logit of the target being in view.
};

/// What the model makes of one crop. The logits lie on the host, and last until the segmenter's next pass.
struct Prediction {
  Scores scores;
  const std::int8_t* logits;  ///< By candidate, row and column.
  int side;                   ///< The side of a candidate's square of logits.

  [[nodiscard]] const std::int8_t* candidate(int index) const { return logits + index * side * side; }
};

struct PromptPoint {
  enum class Kind : std::uint8_t { outside, inside, top_left, bottom_right };
  tracking::Vec2 place;  ///< From 0 to 1 across the crop.
  Kind kind;
};

/// What a model remembers of one target. Only the segmenter that made it can use it.
class TargetMemory {
 public:
  static constexpr int picture_side = 64;

  virtual ~TargetMemory() = default;

  /// Drops the latest masks, which have proved to hold something else too.
  virtual void forget_recent() = 0;
  /// The remembered masks for display: grey squares, one below the other.
  [[nodiscard]] virtual std::span<const std::uint8_t> pictures() const = 0;
};

/// Asks where a remembered target is in a crop.
struct Query {
  tracking::Sampler crop;
  TargetMemory* memory;
};

/// A model on a backend. One thread at a time may use it.
class Segmenter {
 public:
  virtual ~Segmenter() = default;

  /// The side, in the model's pixels, of the crops that are propagated and remembered.
  [[nodiscard]] virtual int crop_side() const = 0;

  /// Memory that crops can be sampled from.
  [[nodiscard]] virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
  [[nodiscard]] virtual std::unique_ptr<TargetMemory> make_memory() = 0;

  /// Encodes a crop for any number of prompts. The last crop of each side is kept.
  virtual void encode(const tracking::Sampler& crop, int side, const Progress& progress) = 0;
  [[nodiscard]] virtual Prediction decode(int side, std::span<const PromptPoint> points) = 0;

  /// Makes ready for a frame with this many queries, at least one, and returns the most that propagate() then takes.
  /// That is fewer where the device is short of memory. Throws DeviceMemoryError if even one does not fit.
  [[nodiscard]] virtual int prepare(int queries) = 0;
  /// Gives a prediction for each query, and counts as a frame for each memory.
  [[nodiscard]] virtual std::span<const Prediction> propagate(std::span<const Query> queries,
                                                              const Progress& progress) = 0;

  /// Notes that `memory` is to get a mask, which came from a candidate of one picture of the last decode() or
  /// propagate(). Unless `push`, it replaces the newest mask there.
  virtual void keep(int picture, TargetMemory& memory, std::span<const std::int8_t> logits, int candidate,
                    bool push) = 0;
  /// Stores what was noted. It may return before that is done, so wait() before a memory is destroyed.
  /// `at_leisure` says that no pass is likely to follow at once.
  virtual void remember(bool at_leisure) = 0;
  virtual void wait() = 0;
};

/// A model's weights. Any thread may use them, and all its segmenters share them.
class Model {
 public:
  virtual ~Model() = default;

  [[nodiscard]] virtual ModelId id() const = 0;
  /// The settings' backend is `cuda` or `cpu`. Throws DeviceError if the model cannot run there, and InputError if it
  /// cannot take crops of this side.
  [[nodiscard]] virtual std::unique_ptr<Segmenter> make_segmenter(const Settings& settings, int crop_side) const = 0;
  /// Brings the weights to the backend on several threads, which that segmenter would otherwise do as it needs them.
  virtual void load(const Settings& settings, int crop_side) const = 0;
};

}  // namespace saccade::segmentation
