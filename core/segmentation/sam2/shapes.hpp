#pragma once

#include "core/nn/tensor.hpp"
#include "core/segmentation/segmenter.hpp"

// The sizes of SAM 2.1, and what passes between it and the host.
namespace saccade::sam2 {

using namespace nn;
using segmentation::candidates;
using segmentation::logit_steps;
using segmentation::Prediction;
using segmentation::PromptPoint;
using segmentation::Scores;

inline constexpr int logit_stride = 4;   ///< Pixels for each logit of a mask.
inline constexpr int token_stride = 16;  ///< Pixels for each token of the features.
inline constexpr int feature_channels = 256;
inline constexpr int memory_channels = 64;

inline constexpr int memory_entries = 4;    ///< Pictures with their masks: the first, and three later ones.
inline constexpr int memory_pointers = 16;  ///< Vectors that sum the target up: the first, and the latest.
inline constexpr int pointer_rows = feature_channels / memory_channels;
inline constexpr int oldest_age = 1023;  ///< Frames: the first pointer is never said to be older.

/// The sizes that follow from the side of a square crop.
struct CropShape {
  int side;  ///< In pixels of the network.

  [[nodiscard]] constexpr int logit_side() const { return side / logit_stride; }
  [[nodiscard]] constexpr int token_side() const { return side / token_stride; }
  [[nodiscard]] constexpr int tokens() const { return token_side() * token_side(); }
  [[nodiscard]] constexpr int memory_rows() const { return memory_entries * tokens() + memory_pointers * pointer_rows; }
};

/// One target's crop, and what it recalls: the first entry and pointer, and then the newest first.
struct alignas(16) CropRequest {
  tracking::Sampler crop;
  const void* entries[memory_entries];
  const void* pointers[memory_pointers];
  int age;  ///< Frames since the first pointer was made.
};

/// Where the memory encoder puts what it makes of one picture. With no `entry`, nothing is kept.
struct alignas(16) MemoryRequest {
  void* entry;
  void* pointer;
  int candidate;  ///< The mask whose token becomes the pointer.
  bool sure;      ///< The mask is taken as all or nothing, as a target's first is.
};

}  // namespace saccade::sam2
