#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/observation.hpp"
#include "document/colours.hpp"
#include "document/styles.hpp"

namespace saccade {

enum class Shape : std::uint8_t { box, ellipse, mask };
inline constexpr std::array<std::string_view, 3> shape_names{"box", "ellipse", "mask"};

inline constexpr float max_margin = 2;
inline constexpr float max_feather = 1;
inline constexpr float max_zoom = 8;
inline constexpr float max_smoothing_s = 3;
inline constexpr float max_pin_offset = 10;
inline constexpr float min_pin_size = 0.05F;
inline constexpr float max_pin_size = 20;
inline constexpr std::size_t max_label_bytes = 256;

/// The settings of `pin`. The last three are for a quad.
struct Pinning {
  float offset_x = 0;  ///< To the right and down, as shares of the target's width and height.
  float offset_y = 0;
  float size = 1;
  float shutter = 0.5F;  ///< The share of a frame's time that its motion blur spans.
  bool with_light = false;
  bool on_top = false;  ///< Even of what passes in front.

  /// Whether it compares each frame with the keyframe.
  [[nodiscard]] bool needs_view() const { return with_light || !on_top; }

  friend bool operator==(const Pinning&, const Pinning&) = default;
};

/// A style with its settings. Lengths are shares of the longer side of a target's box.
struct Effect {
  RecordStyle style = RecordStyle::boxes;
  Shape shape = Shape::box;
  float margin = 0.25F;
  float feather = 0;      ///< It fades outside the margin, so it uncovers nothing, or across a cutout's outline.
  float strength = 0.5F;  ///< From 0 to 1.
  Rgb colour{0, 0, 0};
  std::string image{};      ///< The image or the video of `pin`.
  bool with_angle = false;  ///< Whether `pin` and `stabilise` turn with the target.
  Pinning pin{};
  std::string label{};   ///< UTF-8. In `boxes` it stands for the name.
  bool with_box = true;  ///< These three are the parts of `boxes`.
  bool with_confidence = true;
  bool with_trail = true;

  friend bool operator==(const Effect&, const Effect&) = default;
};

/// From this time of the source on, `follow` glides to another target.
struct Handover {
  double time_s = 0;
  TargetId target = 0;

  friend bool operator==(const Handover&, const Handover&) = default;
};

/// The settings of `follow` and `stabilise`.
struct Framing {
  TargetId target = 0;       ///< Until the first handover.
  double aspect = 9.0 / 16;  ///< Width over height, as shown.
  int width = 0;             ///< Of the recording, in square pixels. With the height, it overrides `aspect`.
  int height = 0;
  float zoom = 1;
  float smoothing_s = 0.7F;  ///< How far the pan looks back and ahead.
  bool with_size = false;
  std::vector<Handover> handovers{};  ///< In order of time.

  /// The one that is followed then, or is being glided to.
  [[nodiscard]] TargetId target_at(double time_s) const;
  /// It is followed from then to the end, so later handovers go.
  void hand_over(TargetId id, double time_s);
  void follow_throughout(TargetId id) {
    target = id;
    handovers.clear();
  }

  friend bool operator==(const Framing&, const Framing&) = default;
};

[[nodiscard]] inline bool is_cover(const Effect& effect) { return entry_of(effect.style).kind == StyleKind::cover; }

[[nodiscard]] inline bool is_pin(const Effect& effect) { return effect.style == RecordStyle::pin; }

[[nodiscard]] inline bool takes_masks(const Effect& effect) {
  return entry_of(effect.style).has_shape() && effect.shape == Shape::mask;
}

/// All that decides a recording's pictures and whether it has sound, given the source and the rows.
struct Styling {
  Effect effect{};
  bool invert = false;  ///< A cover goes on all but the targets, and a backdrop on the targets.
  Framing framing{};
  std::map<TargetId, Effect> own{};  ///< Of the targets that differ. A drawing or a cover.
  bool mute = false;

  [[nodiscard]] StyleKind kind() const { return entry_of(effect.style).kind; }
  [[nodiscard]] const Effect& effect_of(TargetId id) const { return own.contains(id) ? own.at(id) : effect; }

  /// Empty if it has none. That of a framing rides on the framed target alone.
  [[nodiscard]] std::string label_on(const Observation& row) const {
    const bool has_one =
        kind() != StyleKind::framing || own.contains(row.id) || row.id == framing.target_at(row.time_s);
    return has_one ? effect_of(row.id).label : "";
  }

  /// Whether the effect lies on everything but its targets.
  [[nodiscard]] bool is_outside() const { return kind() == (invert ? StyleKind::cover : StyleKind::backdrop); }

  [[nodiscard]] bool hides(TargetId id) const { return is_cover(effect_of(id)) && (own.contains(id) || !invert); }

  [[nodiscard]] bool takes_mask(TargetId id) const { return takes_masks(effect_of(id)); }
  [[nodiscard]] bool hides_new_targets() const { return is_cover(effect) && !invert; }

  /// Whether a wrong track of this target can give somebody away: it is hidden, or is a hole in a cover.
  [[nodiscard]] bool is_at_stake(TargetId id) const { return is_cover(effect_of(id)); }

  /// Whether the effect, or that of any target, is so.
  [[nodiscard]] bool any_effect(bool (*is_so)(const Effect&)) const;

  friend bool operator==(const Styling&, const Styling&) = default;
};

/// A style with the settings that suit it.
[[nodiscard]] Effect usual_effect(RecordStyle style);
[[nodiscard]] inline Styling usual_styling(RecordStyle style) { return {usual_effect(style)}; }

/// The styling in another style. Its framing but for the handovers, its label and its targets' own effects stay, and so
/// do a cover's settings in another cover.
[[nodiscard]] Styling restyled(Styling styling, RecordStyle style);

/// What hides of a styling, with nothing else drawn or moved.
[[nodiscard]] Styling covers_of(Styling styling);

/// "RRGGBB", with or without a "#".
[[nodiscard]] std::optional<Rgb> colour_from(std::string_view text);
[[nodiscard]] std::string colour_text(Rgb colour);

}  // namespace saccade
