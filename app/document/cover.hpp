#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/observation.hpp"
#include "document/styling.hpp"

// Where a target must be covered. Recordings and their evaluation both go by this.
namespace saccade {

/// Where a target was last surely seen, or else where it will first be.
struct SurePlace {
  Box box;
  float angle = 0;
  double time_s = 0;
  std::optional<Quad> quad{};  ///< If the target is one.
  /// The last sure box before one direction lost the target, while only the other is sure of it.
  std::optional<Box> parting{};

  [[nodiscard]] static SurePlace of(const Observation& row, double time_s);
  /// Takes the target's next row.
  void follow(const Observation& row, double row_time_s);
};

using SurePlaces = std::map<TargetId, SurePlace>;

/// `share` is of the longer side, and goes on every side.
[[nodiscard]] float margin_of(const Box& box, float share);
[[nodiscard]] Box with_margin(const Box& box, float share);

/// The area of the box that none of the covers lies on.
[[nodiscard]] float area_outside(std::span<const Box> covers, const Box& box);

/// Whether there is a second opinion, and it has lost the target or is sure of another place.
[[nodiscard]] bool is_disputed(const Box& box, const std::optional<SecondOpinion>& second);

/// Whether only one of two directions is sure of the row, and the other's best guess is elsewhere.
[[nodiscard]] bool is_one_sided(const Observation& row);

/// The boxes to cover at `time_s`, with their margins. That of a sure target comes first.
[[nodiscard]] std::vector<Box> places_to_cover(const Observation& track, double time_s, const SurePlace& sure,
                                               float margin, const Box& picture);

/// Those of all the tracks that the styling hides.
[[nodiscard]] std::vector<Box> covers_on(std::span<const Observation> tracks, const SurePlaces& sure,
                                         const Styling& styling, const Box& picture);

}  // namespace saccade
