#include "gui/panels/style_tab.hpp"

#include <fmt/format.h>

#include "gui/dialogs/dialogs.hpp"
#include "gui/widgets.hpp"

namespace saccade::gui {
namespace {

/// Three in a row. Returns the one that was pressed.
std::optional<RecordStyle> style_buttons(Rect& space, std::optional<RecordStyle> chosen, bool for_one_target) {
  std::optional<RecordStyle> pressed;
  const float width = std::floor((space.width() - 2 * gap) / 3);
  Rect row;
  int shown = 0;
  for (std::size_t i = 0; i < record_styles.size(); ++i) {
    const RecordStyleEntry& entry = record_styles[i];
    if (for_one_target && entry.kind != StyleKind::drawing && entry.kind != StyleKind::cover) continue;
    if (shown++ % 3 == 0) row = next_row(space, 26);
    const auto style = static_cast<RecordStyle>(i);
    const Emphasis emphasis = style == chosen ? Emphasis::chosen : Emphasis::normal;
    if (button(row.cut_left(width), {entry.title, Icon::none, emphasis, entry.summary})) pressed = style;
    row.cut_left(gap);
  }
  return pressed;
}

/// In hundredths. `format` gets the value times `shown_times`.
void amount(Rect& space, const char* label, float& value, float least, float most, const char* format = "{:.0f}%",
            float shown_times = 100) {
  const std::string shown = fmt::format(fmt::runtime(format), value * shown_times);
  if (const auto share = slider(space.cut_top(42), label, shown, (value - least) / (most - least))) {
    value = std::round(std::lerp(least, most, *share) * 100) / 100;
  }
}

void colour_control(Rect row, Rgb& chosen) {
  text(row.cut_left(56), "Colour");
  std::string typed = colour_text(chosen);
  text_field(row.cut_right(72), "##colour", typed, "RRGGBB");
  chosen = colour_from(typed).value_or(chosen);
  for (const Rgb swatch : {Rgb{0, 0, 0}, {255, 255, 255}, {128, 128, 128}, {0, 255, 0}, {0, 0, 255}}) {
    const Rect cell = Rect::around(row.cut_left(24).centre(), {18, 18});
    fill(cell, IM_COL32(swatch.red, swatch.green, swatch.blue, 255), 4);
    outline(cell, swatch == chosen ? colour::accent : colour::line, 4, 2);
    if (touch(cell, colour_text(swatch)).clicked) chosen = swatch;
  }
}

void pin_controls(Rect& space, Pinning& pin, bool has_quads) {
  constexpr float reach = 2, largest = 5;  // The flags go further.
  amount(space, "Size", pin.size, min_pin_size, std::max(largest, pin.size), "{:.2f}×", 1);
  for (const auto& [label, offset] : {std::pair("Right", &pin.offset_x), {"Down", &pin.offset_y}}) {
    const float most = std::max(reach, std::abs(*offset));
    amount(space, label, *offset, -most, most);
  }
  if (!has_quads) return;
  amount(space, "Motion blur", pin.shutter, 0, 1, "{:.0f}°", 360);
  toggle(space.cut_top(27), "Light and shadow", pin.with_light);
  toggle(space.cut_top(27), "Over what passes in front", pin.on_top);
}

void caption_controls(Rect& space, Effect& effect) {
  Rect row = next_row(space);
  text(row.cut_left(56), "Label");
  std::string typed = effect.label;
  text_field(row, "##label", typed, "Words that ride along");
  if (typed.size() <= max_label_bytes) effect.label = typed;
  if (effect.style != RecordStyle::boxes) return;
  toggle(space.cut_top(27), "Box", effect.with_box);
  toggle(space.cut_top(27), "Confidence", effect.with_confidence);
  toggle(space.cut_top(27), "Trail", effect.with_trail);
}

const char* strength_label(RecordStyle style) {
  if (style == RecordStyle::pin) return "Opacity";
  if (style == RecordStyle::spotlight) return "Dimming";
  return style == RecordStyle::pixelate ? "Block size" : "Amount of blur";
}

void effect_controls(Ui& ui, Rect& space, Effect& effect, std::optional<TargetId> target) {
  const RecordStyleEntry& entry = entry_of(effect.style);
  const bool pins = is_pin(effect);
  const auto quads = std::ranges::count_if(ui.now.document.targets, [&](const auto& one) {
    return target.value_or(one.first) == one.first && one.second.kind() == TargetKind::quad;
  });
  // A quad is its own shape, and has its own turn.
  const bool only_quads = quads > 0 && (target || quads == std::ssize(ui.now.document.targets));
  if (pins) {
    const std::string name = std::filesystem::path(effect.image).filename();
    if (button(next_row(space), {(name.empty() ? "Choose an image or a video…" : name) + "##image"}))
      ask_for_file(ui, PinImage{target});
  }
  if (entry.has_shape() && !only_quads) {
    int shape = static_cast<int>(effect.shape);
    if (segments(next_row(space), std::array{"Box", "Ellipse", "Outline"}, shape))
      effect.shape = static_cast<Shape>(shape);
    if (effect.shape == Shape::mask && !ui.now.document.fovea) {
      paragraph(space, "Boxes stand in until there are outlines: press M, and K on each keyframe.", colour::warning);
    }
  }
  if (entry.has_shape() || pins) amount(space, "Margin", effect.margin, 0, max_margin);
  if (entry.has_shape()) amount(space, "Feather", effect.feather, 0, max_feather);
  if (entry.has_strength) amount(space, strength_label(effect.style), effect.strength, 0, 1);
  if (entry.has_colour) colour_control(next_row(space), effect.colour);
  if (pins) pin_controls(space, effect.pin, quads > 0);
  if ((pins || effect.style == RecordStyle::stabilise) && !only_quads) {
    toggle(space.cut_top(27), pins ? "Turn with the target" : "Hold its angle too", effect.with_angle);
  }
}

void crop_controls(Rect& space, Framing& framing) {
  constexpr std::array aspects{9.0 / 16, 0.8, 1.0, 4.0 / 3, 16.0 / 9};
  constexpr std::array short_sides{0, 720, 1080, 2160};
  if (framing.width > 0) framing.aspect = std::clamp(static_cast<double>(framing.width) / framing.height, 0.1, 10.0);
  const auto is_near = [&](double aspect) { return std::abs(aspect / framing.aspect - 1) < 0.01; };
  int aspect = static_cast<int>(std::ranges::find_if(aspects, is_near) - aspects.begin());
  int side = std::min(framing.width, framing.height);
  int size = static_cast<int>(std::ranges::find(short_sides, side) - short_sides.begin());
  const bool reshaped = segments(next_row(space), std::array{"9:16", "4:5", "1:1", "4:3", "16:9"}, aspect);
  const bool resized = segments(next_row(space), std::array{"As cropped", "720p", "1080p", "2160p"}, size);
  if (reshaped) framing.aspect = aspects.at(aspect);
  if (resized) side = short_sides.at(size);
  if (reshaped || resized) {
    const auto length = [&](double times) {
      return std::min(static_cast<int>(std::lround(side * std::max(times, 1.0))), max_image_side);
    };
    framing.width = length(framing.aspect);
    framing.height = length(1 / framing.aspect);
  }
  amount(space, "Smoothing", framing.smoothing_s, 0, max_smoothing_s, "{:.1f} s", 1);
}

void video_controls(Ui& ui, Rect& space, Styling& styling) {
  if (const auto style = style_buttons(space, styling.effect.style, false)) styling = styling_in(ui, *style);
  if (styling.kind() == StyleKind::framing) {
    Framing& framing = styling.framing;
    const TargetId framed = framing.target_at(ui.now.picture->frame.time_s);
    const project::Target* target = ui.now.document.find(framed);
    const char* verb =
        styling.effect.style == RecordStyle::follow ? "The picture follows " : "The picture holds still on ";
    text(next_row(space, 22), target ? verb + label_of(framed, *target) : "Draw a target first", colour::dim);
    if (ui.selected() && (ui.state.source.selected != framing.target || !framing.handovers.empty()) &&
        button(next_row(space), {"Change to " + label_of(*ui.state.source.selected, *ui.selected()) +
                                 (framing.handovers.empty() ? "" : " throughout")})) {
      framing.follow_throughout(*ui.state.source.selected);
    }
    amount(space, "Zoom", framing.zoom, 1, max_zoom, "{:.2f}×", 1);
    if (styling.effect.style == RecordStyle::follow) crop_controls(space, framing);
  }
  effect_controls(ui, space, styling.effect, std::nullopt);
  if (styling.effect.style == RecordStyle::stabilise)
    toggle(space.cut_top(27), "Hold its size too", styling.framing.with_size);
  if (entry_of(styling.effect.style).has_shape())
    toggle(space.cut_top(27), "Swap targets and background", styling.invert);
  caption_controls(space, styling.effect);
}

void target_controls(Ui& ui, Rect& space, Styling& styling, TargetId id) {
  const bool differs = styling.own.contains(id);
  if (button(next_row(space, 26), {"As the whole video", Icon::none, differs ? Emphasis::normal : Emphasis::chosen}))
    styling.own.erase(id);
  const auto chosen = styling.own.contains(id) ? std::optional(styling.own.at(id).style) : std::nullopt;
  if (const auto style = style_buttons(space, chosen, true); style && style != chosen) {
    styling.own[id] = style == styling.effect.style ? styling.effect : usual_effect(*style);
  }
  if (!styling.own.contains(id)) return;
  effect_controls(ui, space, styling.own.at(id), id);
  caption_controls(space, styling.own.at(id));
}

}  // namespace

void style_tab(Ui& ui, Rect& space) {
  Styling styling = ui.now.document.styling;
  int scope = static_cast<int>(ui.state.styles_one_target && ui.selected());
  if (segments(next_row(space), std::array{"Whole video", "Selected target"}, scope))
    ui.state.styles_one_target = scope == 1;
  if (scope == 1 && ui.selected()) {
    target_controls(ui, space, styling, *ui.state.source.selected);
  } else {
    video_controls(ui, space, styling);
  }
  // Showing a crop's controls alone must not count as an edit.
  if (styling.framing.width > 0) styling.framing.aspect = ui.now.document.styling.framing.aspect;
  if (styling != ui.now.document.styling) ui.edit(project::SetStyling{styling});
}

Styling styling_in(const Ui& ui, RecordStyle style) {
  const Styling& before = ui.now.document.styling;
  Styling styling = restyled(before, style);
  const bool has_target = before.kind() == StyleKind::framing && ui.now.document.find(before.framing.target);
  if (styling.kind() == StyleKind::framing && !has_target)
    styling.framing.target = ui.state.source.selected.value_or(ui.now.next_id);
  return styling;
}

void pin_image(Ui& ui, std::optional<TargetId> target, const std::filesystem::path& image) {
  Styling styling = ui.now.document.styling;
  (target && styling.own.contains(*target) ? styling.own.at(*target) : styling.effect).image = absolute(image).string();
  ui.edit(project::SetStyling{styling});
}

}  // namespace saccade::gui
