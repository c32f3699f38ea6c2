#pragma once

#include <cstdint>

#include "core/tracking/frame/sampler.hpp"

// The network's sizes, and what passes between it and the host.
namespace saccade::fovea {

inline constexpr int look_side = 512;       ///< Of the crop round a target, in pixels of the network.
inline constexpr int overview_side = 1024;  ///< Of the whole frame, for a click, which has no size.
inline constexpr int logit_stride = 4;      ///< Pixels for each logit of a mask.
inline constexpr int token_stride = 16;     ///< Pixels for each token of the features.
inline constexpr int look_logits = look_side / logit_stride;
inline constexpr int look_tokens = (look_side / token_stride) * (look_side / token_stride);

inline constexpr int feature_channels = 256;
inline constexpr int memory_channels = 64;
inline constexpr int candidates = 4;  ///< Masks in an answer.

inline constexpr int memory_entries = 4;    ///< Pictures with their masks: the first, and three later ones.
inline constexpr int memory_pointers = 16;  ///< Vectors that sum the target up: the first, and the latest.
inline constexpr int pointer_rows = feature_channels / memory_channels;
inline constexpr int memory_rows = memory_entries * look_tokens + memory_pointers * pointer_rows;
inline constexpr int oldest_age = 1023;  ///< Frames: the first pointer is never said to be older.

/// A logit is stored in a byte, as this many steps a unit.
inline constexpr float logit_steps = 8;

/// Where one target's look goes, and what it recalls: the first entry and pointer, and then the newest first.
struct alignas(16) LookRequest {
  tracking::Sampler crop;
  const void* entries[memory_entries];
  const void* pointers[memory_pointers];
  int age;  ///< Of the first pointer.
};

/// What the network says of one look, beside the logits of its candidates.
struct alignas(16) Scores {
  float quality[candidates];  ///< Each mask's predicted overlap with the truth, from 0 to 1.
  float visible;              ///< The logit of the target being in view.
};

/// What to keep of one target's look. With no `entry`, nothing is.
struct alignas(16) MemoryRequest {
  std::int8_t logits[look_logits * look_logits];
  void* entry;
  void* pointer;
  int candidate;  ///< Whose pointer.
  bool sure;      ///< The mask is taken as all or nothing, as for a target's first.
};

}  // namespace saccade::fovea
