#include "options/style_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <saccade/errors.hpp>

#include "formats/arguments.hpp"
#include "io/text.hpp"

namespace saccade::cli {
namespace {

bool any_style(RecordStyle /*style*/) { return true; }
bool takes_shape(RecordStyle style) { return entry_of(style).has_shape(); }
bool takes_margin(RecordStyle style) { return takes_shape(style) || style == RecordStyle::pin; }
bool takes_strength(RecordStyle style) { return entry_of(style).has_strength; }
bool takes_colour(RecordStyle style) { return entry_of(style).has_colour; }
bool takes_angle(RecordStyle style) { return style == RecordStyle::pin || style == RecordStyle::stabilise; }
bool reframes(RecordStyle style) { return entry_of(style).kind == StyleKind::framing; }
bool marks_targets(RecordStyle style) { return !reframes(style); }

template <RecordStyle wanted>
bool is_style(RecordStyle style) {
  return style == wanted;
}

/// Leaves the targets in `list` alone, or else all the others.
void spare(std::string_view list, bool listed, Styling& styling, const TargetNames& targets) {
  const std::vector<TargetId> named = targets_listed(list, targets);
  for (const auto& [id, name] : targets) {
    if ((std::ranges::count(named, id) > 0) == listed) {
      styling.own[id] = usual_effect(RecordStyle::clean);
    } else if (styling.effect_of(id).style == RecordStyle::clean) {
      styling.own.erase(id);  // A project may have spared it.
    }
  }
  if (!listed) return;
  for (const TargetId id : named) styling.own[id] = usual_effect(RecordStyle::clean);  // It may be yet to be found.
}

/// Its frame tells it from a list of ids.
bool is_point(std::string_view text) {
  const std::string_view place = text.substr(0, text.find('@'));
  return place != text && place.find_first_not_of("0123456789.,; ") == std::string_view::npos;
}

float number_from(std::string_view text, float least, float most) {
  const std::optional<float> value = number<float>(text);
  if (value >= least && value <= most) return *value;
  throw InputError(fmt::format("'{}' is not a number from {} to {}", text, least, most));
}

}  // namespace

void StyleOptions::add_to(const Command& command) {
  using enum RecordStyle;
  using Text = const std::string&;
  const auto add = [&](const char* option, const char* value, Suits suits, const char* help,
                       void (*apply)(Text, Styling&, const TargetNames&)) {
    const auto keep = [=, this](Text text) {
      changes_.push_back({option, suits, std::bind_front(apply, text)});
      if (suits == marks_targets && is_point(text)) (point_ = parse_point(text))->name = text;
    };
    command.parsed(option, value, keep, help);
  };
  const auto add_flag = [&](const char* option, Suits suits, const char* help, const Apply& apply) {
    command.flag(option, [=, this] { changes_.push_back({option, suits, apply}); }, help);
  };
  std::vector<std::pair<std::string, std::optional<RecordStyle>>> styles;
  styles.reserve(record_styles.size());
  for (const RecordStyleEntry& entry : record_styles)
    styles.emplace_back(entry.name, static_cast<RecordStyle>(styles.size()));
  command.choice("--style", style_, styles, "What the video shows (boxes, or a project's own style)");
  command.choice("--shape", shape_, {{"box", Shape::box}, {"ellipse", Shape::ellipse}, {"mask", Shape::mask}},
                 "Of what is covered, lit or cut out; mask needs the fovea");
  add("--margin", "SHARE", takes_margin, "Round each target, as a share of its longer side, 0 to 2",
      [](Text text, Styling& styling, auto&) { styling.effect.margin = number_from(text, 0, max_margin); });
  add("--feather", "SHARE", takes_shape, "The soft edge beyond that, or across a cutout's outline, 0 to 1",
      [](Text text, Styling& styling, auto&) { styling.effect.feather = number_from(text, 0, max_feather); });
  add("--strength", "SHARE", takes_strength, "Of the blur, the blocks, the dimming or the pinned image, 0 to 1",
      [](Text text, Styling& styling, auto&) { styling.effect.strength = number_from(text, 0, 1); });
  add("--colour", "RRGGBB", takes_colour, "Of the fill, behind a cutout, or round a stabilised picture",
      [](Text text, Styling& styling, auto&) {
        const std::optional<Rgb> colour = colour_from(text);
        if (!colour) throw InputError(fmt::format("'{}' is not a colour such as ff8000", text));
        styling.effect.colour = *colour;
      });
  add("--image", "FILE", is_style<pin>, "The image or the video to pin", [](Text text, Styling& styling, auto&) {
    styling.effect.image = text.empty() ? text : std::filesystem::absolute(text).string();
  });
  add("--pin-offset", "X,Y", is_style<pin>, "Moves it right and down, in widths and heights of the target (0,0)",
      [](Text text, Styling& styling, auto&) {
        const std::vector<std::string_view> halves = split(text, ",");
        if (halves.size() != 2) throw InputError(fmt::format("'{}' is not two numbers such as 0,-1.5", text));
        styling.effect.pin.offset_x = number_from(halves[0], -max_pin_offset, max_pin_offset);
        styling.effect.pin.offset_y = number_from(halves[1], -max_pin_offset, max_pin_offset);
      });
  add("--pin-size", "FACTOR", is_style<pin>, "Scales it about its middle, 0.05 to 20 (1)",
      [](Text text, Styling& styling, auto&) {
        styling.effect.pin.size = number_from(text, min_pin_size, max_pin_size);
      });
  add("--shutter", "SHARE", is_style<pin>,
      "On a quad, the share of a frame's time that motion blurs it over, 0 to 1 (0.5)",
      [](Text text, Styling& styling, auto&) { styling.effect.pin.shutter = number_from(text, 0, 1); });
  add_flag("--with-light", is_style<pin>, "On a quad, give it the light and shadow that fall there",
           [](Styling& styling, auto&) { styling.effect.pin.with_light = true; });
  add_flag("--on-top", is_style<pin>, "On a quad, lay it even over what passes in front",
           [](Styling& styling, auto&) { styling.effect.pin.on_top = true; });
  add("--label", "TEXT", any_style, "Words that ride on the targets, or on the one that is followed",
      [](Text text, Styling& styling, auto&) {
        styling.effect.label = printable(text);
        if (styling.effect.label.size() > max_label_bytes)
          throw InputError(fmt::format("the limit is {} bytes", max_label_bytes));
      });
  add_flag("--no-box", is_style<boxes>, "Leave the box out",
           [](Styling& styling, auto&) { styling.effect.with_box = false; });
  add_flag("--no-confidence", is_style<boxes>, "Leave the confidence out",
           [](Styling& styling, auto&) { styling.effect.with_confidence = false; });
  add_flag("--no-trail", is_style<boxes>, "Leave the trail out",
           [](Styling& styling, auto&) { styling.effect.with_trail = false; });
  add("--only", "NAMES", marks_targets, "The targets that get the style, by names or ids with commas between",
      [](Text text, Styling& styling, auto& targets) { spare(text, false, styling, targets); });
  add("--except", "NAMES", marks_targets, "The targets that do not; X,Y@POSITION is the found one at that point",
      [](Text text, Styling& styling, auto& targets) { spare(text, true, styling, targets); });
  add_flag("--invert", takes_shape, "Swap the targets with everything else",
           [](Styling& styling, auto&) { styling.invert = true; });
  add_flag("--mute", any_style, "Leave the sound out", [](Styling& styling, auto&) { styling.mute = true; });
  add("--follow", "NAME|ID", reframes, "The target to follow or to hold still (the first)",
      [](Text text, Styling& styling, auto& targets) {
        styling.framing.follow_throughout(target_called(text, targets));
      });
  add("--aspect", "W:H", is_style<follow>, "The shape of the follow style's crop (9:16)",
      [](Text text, Styling& styling, auto&) {
        styling.framing.aspect = parse_aspect(text);
        styling.framing.width = styling.framing.height = 0;
      });
  add("--size", "WxH", is_style<follow>, "Or the size to which that crop is scaled",
      [](Text text, Styling& styling, auto&) {
        const Size size = parse_size(text);
        styling.framing.width = size.width;
        styling.framing.height = size.height;
      });
  add("--zoom", "FACTOR", reframes, "Go closer, 1 to 8 (1, or 2 with --detect and a wide --aspect)",
      [](Text text, Styling& styling, auto&) { styling.framing.zoom = number_from(text, 1, max_zoom); });
  add("--smoothing", "SECONDS", is_style<follow>, "How far the pan looks back and ahead, 0 to 3 (0.7)",
      [](Text text, Styling& styling, auto&) { styling.framing.smoothing_s = number_from(text, 0, max_smoothing_s); });
  add_flag("--with-angle", takes_angle, "Hold the target's angle too, or turn the pinned image with it",
           [](Styling& styling, auto&) { styling.effect.with_angle = true; });
  add_flag("--with-size", is_style<stabilise>, "Hold its size too",
           [](Styling& styling, auto&) { styling.framing.with_size = true; });
}

std::optional<bool> StyleOptions::hides() const {
  if (!style_) return std::nullopt;
  return entry_of(*style_).kind == StyleKind::cover && std::ranges::count(changes_, "--invert", &Change::option) == 0;
}

Message StyleOptions::masks_needed_by(std::span<const TargetRequest> targets) const {
  const auto is_quad = [](const TargetRequest& target) { return target.geometry.kind() == TargetKind::quad; };
  if (!targets.empty() && std::ranges::all_of(targets, is_quad)) return {};
  if (shape_) return shape_ == Shape::mask ? Option{"--shape", "mask"} : Message();
  if (style_ != RecordStyle::cutout) return {};
  return {Option{"--style", "cutout"}, ", without ", Option{"--shape"}, " box or ellipse,"};
}

Styling StyleOptions::applied_to(bool detects, Styling styling, const TargetNames& targets) const {
  if (style_) styling = {.effect = usual_effect(*style_), .mute = styling.mute};
  if (style_ && !targets.empty()) styling.framing.target = targets.begin()->first;
  const auto given = [&](const char* option) { return std::ranges::count(changes_, option, &Change::option) > 0; };
  if (given("--aspect") && given("--size"))
    throw OptionError("give ", Option{"--aspect"}, " or ", Option{"--size"}, ", not both");
  // What an inverted cover spares is seen, so there a margin would show bystanders.
  if (given("--invert") && styling.kind() == StyleKind::cover) styling.effect.margin = 0;
  if (given("--only") && given("--except"))
    throw OptionError("give ", Option{"--only"}, " or ", Option{"--except"}, ", not both");
  std::vector<Change> changes = changes_;
  if (shape_) changes.push_back({"--shape", takes_shape, [&](Styling& one, auto&) { one.effect.shape = *shape_; }});
  for (const auto& [option, suits, apply] : changes) {
    if (!suits(styling.effect.style)) {
      std::vector<const char*> names;
      for (std::size_t i = 0; i < record_styles.size(); ++i) {
        if (suits(static_cast<RecordStyle>(i))) names.push_back(record_styles[i].name);
      }
      throw OptionError(Option{option}, " needs ", Option{"--style"}, fmt::format(" {}", fmt::join(names, " or ")));
    }
    try {
      apply(styling, targets);
    } catch (const InputError& error) {
      throw OptionError(Option{option}, ": ", error.what());
    }
  }
  // A wide crop of a camera's wide picture would be all of it, and so follow nobody.
  if (detects && style_ == RecordStyle::follow && given("--aspect") && styling.framing.aspect > 1 && !given("--zoom"))
    styling.framing.zoom = 2;
  if (style_ == RecordStyle::pin && styling.effect.image.empty())
    throw OptionError(Option{"--style", "pin"}, " needs ", Option{"--image"}, " FILE");
  return styling;
}

}  // namespace saccade::cli
