#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <saccade/track.hpp>
#include <string>
#include <string_view>

#include "common/packed_mask.hpp"

namespace saccade {

/// What tracking in the other direction made of a frame.
struct SecondOpinion {
  Box box;
  TrackState state = TrackState::tracking;

  friend bool operator==(const SecondOpinion&, const SecondOpinion&) = default;
};

struct NamedTrack : Track {
  std::string name;   ///< UTF-8. Empty if the person gave none.
  PackedMask mask{};  ///< Empty unless the fovea saw the target.
  float angle = 0;    ///< In degrees clockwise, since the target's first box. 0 where nothing has asked for it.
  std::optional<SecondOpinion> second{};
  float given_side = 0;  ///< The longer side of the keyframe's box, from which this one was tracked.
};

/// The name, or else "target ID".
[[nodiscard]] inline std::string label_of(const NamedTrack& track) {
  return track.name.empty() ? "target " + std::to_string(track.id) : track.name;
}

inline constexpr std::array<std::string_view, 3> state_names{"tracking", "uncertain", "lost"};

[[nodiscard]] constexpr std::string_view state_name(TrackState state) {
  return state_names.at(static_cast<std::size_t>(state));
}

/// In the window and in recordings, a box is solid while tracking and dashed when uncertain. A lost target's has only
/// its corners, each this share of a side.
inline constexpr float lost_corner_share = 0.2F;

struct Rgb {
  std::uint8_t red, green, blue;

  friend bool operator==(const Rgb&, const Rgb&) = default;
};

inline constexpr int target_colour_count = 7;

/// A target's colour, in the window and in recordings: Okabe and Ito's, which colour-blind people can tell apart.
[[nodiscard]] constexpr Rgb target_colour(TargetId id) {
  constexpr std::array<Rgb, target_colour_count> colours{
      {{230, 159, 0}, {86, 180, 233}, {0, 158, 115}, {240, 228, 66}, {204, 121, 167}, {213, 94, 0}, {0, 114, 178}}};
  return colours.at(static_cast<std::size_t>(id) % colours.size());
}

}  // namespace saccade
