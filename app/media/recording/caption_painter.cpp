#include "media/recording/caption_painter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "core/regions.hpp"
#include "io/text.hpp"
#include "io/writing_direction.hpp"

namespace saccade {
namespace {

constexpr Rgb caption_black{0, 0, 0};
constexpr Rgb caption_white{255, 255, 255};

bool is_dark(Rgb colour) { return 2 * colour.red + 5 * colour.green + colour.blue < 8 * 110; }

std::string on_one_line(std::string_view words) {
  std::string line = printable(words);
  std::ranges::replace_if(line, [](char letter) { return blanks.find(letter) != std::string_view::npos; }, ' ');
  return line;
}

std::string with_state(const std::string& words, const Observation& track, bool with_confidence) {
  if (track.state == TrackState::lost) return words + "  lost";
  if (!with_confidence) return words;
  return fmt::format("{}  {:.0f}%{}", words, 100 * track.confidence, track.state == TrackState::uncertain ? "?" : "");
}

/// The corner of something of this size, moved as little as keeps it in the room.
Spot kept_within(Spot corner, Spot size, Spot room) {
  return {std::max(0.0, std::min(corner.x, room.x - size.x)), std::max(0.0, std::min(corner.y, room.y - size.y))};
}

}  // namespace

void CaptionPainter::paint(const YuvPicture& picture, const Viewpoint& view, std::span<const Observation> tracks,
                           const Styling& styling, std::span<const Limbs> limbs) {
  const auto is_named = [&](const Observation& track) {
    return styling.effect_of(track.id).style == RecordStyle::boxes || !styling.label_on(track).empty();
  };
  if (limbs.empty() && std::ranges::none_of(tracks, is_named)) return;
  if (!overlay_) {
    overlay_.emplace(picture, tags_);
    size_ = {picture.width() * pixel_aspect_, static_cast<double>(picture.height())};
    line_ = usual_line(picture, pixel_aspect_);
    cairo_scale(overlay_->pen(), 1 / pixel_aspect_, 1);
    cairo_set_line_join(overlay_->pen(), CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(overlay_->pen(), CAIRO_LINE_CAP_ROUND);
  }
  from_source_ = cv::Matx33d::diag({pixel_aspect_, 1, 1}) * view.inv();
  std::vector<Limbs> seen;
  for (Limbs one : limbs) {
    if (!std::ranges::all_of(one.joints, [&](Spot joint) { return shown(joint).has_value(); })) continue;
    for (Spot& joint : one.joints) joint = *shown(joint);
    seen.push_back(std::move(one));
  }
  for (const Observation& track : tracks) {
    if (!is_named(track)) continue;
    draw_caption(track, styling.effect_of(track.id), styling.label_on(track), side_clear_of(seen, track.id));
    overlay_->press_onto(picture);
  }
  for (const Limbs& one : seen) {
    draw_limbs(one);
    overlay_->press_onto(picture);
  }
}

std::optional<Spot> CaptionPainter::shown(Spot source) const {
  const cv::Vec3d at = from_source_ * cv::Vec3d(source.x, source.y, 1);
  const Spot place{at[0] / at[2], at[1] / at[2]};
  return at[2] > 0 && length(place) < most_pixels ? std::optional(place) : std::nullopt;
}

std::optional<Quad> CaptionPainter::shown(const Observation& track) const {
  Quad quad = track.geometry.quad();
  for (Corner& corner : quad.corners) {
    const std::optional<Spot> place = shown(Spot{corner.x, corner.y});
    if (!place) return std::nullopt;
    corner = {static_cast<float>(place->x), static_cast<float>(place->y)};
  }
  if (track.geometry.kind() != TargetKind::marker) return quad;
  return Geometry(Geometry(quad).centre(), {}, static_cast<float>(2 * (mark_reach_lines + 1) * line_)).quad();
}

/// It also chooses the font, by `letters`, and its size.
double CaptionPainter::text_width(const std::string& text, const std::string& letters, double size) {
  if (!fonts_.contains(letters)) {
    if (std::ssize(fonts_) > max_targets) fonts_.clear();
    fonts_.emplace(letters, font_for(letters + "0123456789%? lost"));
  }
  cairo_set_font_face(overlay_->pen(), fonts_.at(letters).get());
  cairo_set_font_size(overlay_->pen(), size);
  cairo_text_extents_t extents{};
  cairo_text_extents(overlay_->pen(), text.c_str(), &extents);
  return extents.x_advance;
}

/// On a tab above the target, or on its `side`, moved into the picture where it would stick out.
void CaptionPainter::draw_caption(const Observation& track, const Effect& effect, const std::string& label,
                                  std::optional<Spot> side) {
  const bool is_boxes = effect.style == RecordStyle::boxes, has_box = is_boxes && effect.with_box;
  const bool lost = track.state == TrackState::lost;
  const std::optional<Quad> quad = shown(track);
  if (!quad || (lost && !has_box)) return;
  const Box box = Geometry(*quad).box(), picture{0, 0, static_cast<float>(size_.x), static_cast<float>(size_.y)};
  if (!lost && shared_area(box, picture) <= 0) return;

  const std::string words = in_drawing_order(on_one_line(label.empty() ? label_of(track) : label));
  const std::string text = with_state(words, track, is_boxes && effect.with_confidence);
  constexpr double padding = 0.4;
  double em = label.empty() ? std::max(11.0, std::min(size_.x, size_.y) / 42)
                            : std::max(14.0, std::sqrt(size_.x * size_.y) / 36);
  const auto tab_width = [&] { return text_width(text, words, em) + 2 * padding * em; };
  double width = tab_width();
  while (width > size_.x && em > 4) {
    em *= std::min(size_.x / width, 0.95);
    width = tab_width();
  }
  const Spot tab{width, 1.45 * em};
  Spot corner{centre_of(box).x - tab.x / 2, box.y - tab.y - line_};
  if (side && std::max(box.width, box.height) < 2 * tab.x) {
    corner = corner_beside(box, *side, tab);
  } else if (has_box && track.geometry.kind() != TargetKind::marker) {
    const Corner first = std::ranges::min(quad->corners, {}, [](Corner one) { return one.y + one.x / 4; });
    corner = {first.x - line_ / 2, first.y - tab.y};
  }
  corner = kept_within(corner, tab, size_);

  cairo_t* pen = overlay_->pen();
  const Rgb colour = lost ? Rgb{48, 48, 48} : target_colour(track.id);
  cairo_save(pen);
  cairo_new_path(pen);
  cairo_rectangle(pen, corner.x, corner.y, tab.x, tab.y);
  overlay_->set_colour(colour, 0.92);
  overlay_->fill();
  cairo_clip(pen);
  overlay_->set_colour(is_dark(colour) ? caption_white : caption_black, 1);
  cairo_move_to(pen, corner.x + padding * em, corner.y + 1.08 * em);
  cairo_show_text(pen, text.c_str());
  cairo_restore(pen);
}

void CaptionPainter::draw_limbs(const Limbs& limbs) {
  cairo_t* pen = overlay_->pen();
  const auto stroke_with_rim = [&](Rgb colour) {
    overlay_->set_colour(caption_black, 0.5);
    overlay_->stroke(2 * line_);
    overlay_->set_colour(colour, 1);
    overlay_->stroke(line_);
    cairo_new_path(pen);
  };
  cairo_new_path(pen);
  for (const auto& [x, y] : limbs.joints) cairo_line_to(pen, x, y);
  stroke_with_rim(caption_white);

  // A distance stands beside its line, and an angle beyond its arc.
  const Spot joint = limbs.joints[1], arm = limbs.joints[0] - joint;
  const double start = std::atan2(arm.y, arm.x);
  Spot at = joint + arm * 0.5;
  double towards = start + (arm.x < 0 ? 1 : -1) * std::numbers::pi / 2, reach = line_;
  if (limbs.joints.size() == 3) {
    const Spot other = limbs.joints[2] - joint;
    const double sweep = std::atan2(cross(arm, other), dot(arm, other));
    const double radius =
        std::clamp(0.45 * std::min(length(arm), length(other)), (mark_reach_lines + 2) * line_, 16 * line_);
    cairo_arc(pen, joint.x, joint.y, radius, std::min(start, start + sweep), std::max(start, start + sweep));
    stroke_with_rim(target_colour(limbs.targets[1]));
    at = joint, towards = start + sweep / 2, reach = radius + 2 * line_;
  }
  if (limbs.reading.empty() || at.x < 0 || at.y < 0 || at.x > size_.x || at.y > size_.y) return;
  const std::string text = on_one_line(limbs.reading);
  const double em = 8 * line_;
  const Spot size{text_width(text, "°µ.", em), em}, way{std::cos(towards), std::sin(towards)};
  at = at + way * (reach + (std::abs(way.x) * size.x + std::abs(way.y) * size.y) / 2);
  const Spot corner = kept_within(at - size * 0.5, size, size_);
  cairo_move_to(pen, corner.x, corner.y + 0.86 * em);
  cairo_text_path(pen, text.c_str());
  overlay_->set_colour(caption_black, 0.7);
  overlay_->stroke(1.5 * line_);
  overlay_->set_colour(caption_white, 1);
  overlay_->fill();
}

}  // namespace saccade
