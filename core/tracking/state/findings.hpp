#pragma once

#include "core/tracking/state/models.hpp"

namespace saccade::tracking {

/// A peak of a window's likelihood.
struct Sighting {
  Pose pose;
  float response;  ///< Of the correlation filter.
  float contrast;  ///< Of the colour posterior, between the box and a ring round it.
  float ground;    ///< The share of the box that shows the ground.
  float match;     ///< The correlation with a stored view; 0 if not measured.
  float likeness;  ///< To the palette; 0 if not measured.
  float novelty;   ///< The share of the box that differs from the ground, less that round it; 0 if not measured.
};

/// The places where a frame opens windows: the prediction, its peak if that is off centre, a second guess (the last
/// one at a lost target, or the place from which one has leapt), and the search's finds.
inline constexpr int predicted_look = 0;
inline constexpr int recentred_look = 1;
inline constexpr int guessed_look = 2;
inline constexpr int first_candidate = 3;
inline constexpr int look_count = 6;

struct Look {
  bool active;
  Pose pose;
  Sighting sighting;
};

/// The part of the frame that a search covers, resampled so that the target has a thumbnail's size.
struct SearchPlan {
  bool active;
  Pose target;  ///< The size and angle sought.
  Vec2 corner;
  int columns;  ///< Of windows.
  int rows;
};

/// The best window in one block of a search.
struct Find {
  float score;
  float match;
  int column;
  int row;
};

struct SearchResults {
  static constexpr int max_columns = 384;
  static constexpr int max_rows = 256;
  static constexpr int block_side = 16;
  static constexpr int block_columns = max_columns / block_side;
  static constexpr int blocks = block_columns * (max_rows / block_side);

  Find finds[blocks];
  std::uint8_t kept[max_columns * max_rows];
};

/// What WeighParticles makes of the predicted window.
struct Weighing {
  Vec2 velocity;  ///< Of the particles' heaviest mode.
  SearchPlan search;
};

/// The sighting that ChooseSighting takes for the target.
struct Choice {
  Sighting sighting;
  int look;

  [[nodiscard]] SACCADE_HD bool redetected() const { return look >= guessed_look; }
};

/// How Refine has aligned that sighting with a stored view.
struct Refinement {
  Pose pose;
  float trust;  ///< From 0 to 1.
  float match;  ///< With the best view, before the alignment.
  int view;
};

/// The best of the rest of the choice's window.
struct RunnerUp {
  float contrast;
  float response;
};

/// The patch of the target's colours round the choice that is not the ground, in halves of the box's sides.
struct Blob {
  Vec2 centre;
  Vec2 spread;  ///< The logarithms of its deviations.
};

/// What Conclude tells the stages that learn.
struct Lesson {
  float weight;  ///< Scales every model's rate.
  float shape_step[shape_axes];
  bool reuses_window;  ///< The predicted window lies near enough to be learned from,
  Vec2 shift;          ///< once it is moved by so many cells.
};

/// What one frame finds, in the order in which the stages write it. The next frame reads none of it.
struct Findings {
  Look looks[look_count];  ///< Opened by Predict, WeighParticles and PickCandidates, and sighted from their maps.
  Weighing weighing;
  Choice choice;
  Refinement refinement;
  RunnerUp runner_up;
  Blob blob;
  float novelty;     ///< By MeasureBlob, for the choice,
  float known;       ///< as is the share of its box behind which the ground is known,
  float stir;        ///< and the share that has changed since the key frame, less that round it.
  float continuity;  ///< By CompareFrames: the correlation of the surroundings with the last frame's.
  Lesson lesson;

  [[nodiscard]] SACCADE_HD int nearby_look() const {
    return looks[recentred_look].active ? recentred_look : predicted_look;
  }
};

}  // namespace saccade::tracking
