#pragma once

#include <saccade/image.hpp>

#include "formats/project/json_fields.hpp"
#include "formats/project/project.hpp"

// The fields of the `look` command, which stores a Styling.
namespace saccade::project {

inline constexpr auto style_names = [] {
  std::array<std::string_view, record_styles.size()> names;
  std::ranges::transform(record_styles, names.begin(), &RecordStyleEntry::name);
  return names;
}();

void effect_fields(auto& io, Effect& effect) {
  io.word("style", effect.style, style_names);
  io.word("shape", effect.shape, shape_names);
  io.number("margin", effect.margin, 0.0F, max_margin);
  io.number("feather", effect.feather, 0.0F, max_feather);
  io.number("strength", effect.strength, 0.0F, 1.0F);
  std::string colour = colour_text(effect.colour);
  io.text("colour", colour);
  const std::optional<Rgb> read = colour_from(colour);
  if (!read) throw InputError(R"("colour" must be RRGGBB)");
  effect.colour = *read;
  io.text("image", effect.image);
  io.flag("with_angle", effect.with_angle);

  const auto number = [&](const char* key, float Pinning::* field, float least, float most) {
    if (is_stated(io, key, effect.pin.*field != Pinning{}.*field)) io.number(key, effect.pin.*field, least, most);
  };
  const auto flag = [&](const char* key, bool& value, bool usual) {
    if (is_stated(io, key, value != usual)) io.flag(key, value);
  };
  number("pin_offset_x", &Pinning::offset_x, -max_pin_offset, max_pin_offset);
  number("pin_offset_y", &Pinning::offset_y, -max_pin_offset, max_pin_offset);
  number("pin_size", &Pinning::size, min_pin_size, max_pin_size);
  number("shutter", &Pinning::shutter, 0, 1);
  flag("with_light", effect.pin.with_light, false);
  flag("on_top", effect.pin.on_top, false);
  if (is_stated(io, "label", !effect.label.empty())) io.text("label", effect.label, max_label_bytes);
  flag("with_box", effect.with_box, true);
  flag("with_confidence", effect.with_confidence, true);
  flag("with_trail", effect.with_trail, true);
}

void whole_video_fields(auto& io, Styling& styling) {
  effect_fields(io, styling.effect);
  io.flag("invert", styling.invert);
  if (is_stated(io, "mute", styling.mute)) io.flag("mute", styling.mute);
  Framing& framing = styling.framing;
  io.number("follow", framing.target, 0, max_target_id);
  io.number("aspect", framing.aspect, 0.1, 10.0);
  io.number("width", framing.width, 0, max_image_side);
  io.number("height", framing.height, framing.width > 0 ? 1 : 0, max_image_side);
  io.number("zoom", framing.zoom, 1.0F, max_zoom);
  io.number("smoothing", framing.smoothing_s, 0.0F, max_smoothing_s);
  io.flag("with_size", framing.with_size);
}

void handover_fields(auto& io, Handover& handover) {
  constexpr double latest_s = 1e12;
  io.number("time", handover.time_s, -latest_s, latest_s);
  io.number("target", handover.target, 0, max_target_id);
}

inline void fields(FieldWriter& writer, SetStyling& command) {
  whole_video_fields(writer, command.styling);
  std::vector<std::string> targets;
  for (auto& [id, effect] : command.styling.own) {
    FieldWriter own;
    own.number("target", id, 0, max_target_id);
    effect_fields(own, effect);
    targets.push_back("\n      {" + own.joined() + "}");
  }
  writer.add("targets", fmt::format("[{}]", fmt::join(targets, ",")));
  std::vector<std::string> handovers;
  for (Handover& handover : command.styling.framing.handovers) {
    FieldWriter one;
    handover_fields(one, handover);
    handovers.push_back("{" + one.joined() + "}");
  }
  if (!handovers.empty()) writer.add("handovers", fmt::format("[{}]", fmt::join(handovers, ", ")));
}

inline void fields(const FieldReader& reader, SetStyling& command) {
  whole_video_fields(reader, command.styling);
  for (const Json& item : reader.list("targets")) {
    const FieldReader own(item);
    Effect& effect = command.styling.own[to_number(own.at("target"), "target", 0, max_target_id)];
    effect_fields(own, effect);
    const StyleKind kind = entry_of(effect.style).kind;
    if (kind != StyleKind::drawing && kind != StyleKind::cover) {
      throw InputError(fmt::format("{} is a style for the whole video", entry_of(effect.style).name));
    }
  }
  if (!is_stated(reader, "handovers", false)) return;
  std::vector<Handover>& handovers = command.styling.framing.handovers;
  for (const Json& item : reader.list("handovers")) {
    const FieldReader one(item);
    handover_fields(one, handovers.emplace_back());
  }
  if (!std::ranges::is_sorted(handovers, {}, &Handover::time_s))
    throw InputError(R"("handovers" must be in order of time)");
}

}  // namespace saccade::project
