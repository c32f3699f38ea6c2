#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <saccade/errors.hpp>
#include <saccade/image.hpp>

#include "core/checks.hpp"
#include "formats/project/project.hpp"

namespace saccade::project {
namespace {

using Json = nlohmann::json;

constexpr std::string_view format_name = "saccade project";
constexpr std::array<std::string_view, std::variant_size_v<Command>> command_names{
    "place", "absent", "end",   "remove_keyframe", "rename", "delete", "undo",
    "redo",  "tune",   "range", "calibrate",       "track",  "restart"};
constexpr std::array<std::string_view, 3> source_kinds{"file", "demo", "live"};
constexpr std::array<std::string_view, 3> backend_names{"auto", "cuda", "cpu"};
constexpr std::array state_names{state_name(TrackState::tracking), state_name(TrackState::uncertain),
                                 state_name(TrackState::lost)};
constexpr float far_away = 1e9F;

/// Collects "key": value pairs. Floats get the shortest digits that read back to the same bits.
class FieldWriter {
 public:
  template <class Number>
  void number(const char* key, Number value, Number /*least*/, Number /*most*/) {
    add(key, fmt::to_string(value));
  }
  void text(const char* key, std::string_view value, std::size_t /*limit*/ = 0) {
    add(key, Json(value).dump(-1, ' ', false, Json::error_handler_t::replace));
  }
  void flag(const char* key, bool value) { add(key, fmt::to_string(value)); }
  void box(const char* key, const Box& box) {
    add(key, fmt::format("[{}, {}, {}, {}]", box.x, box.y, box.width, box.height));
  }
  template <class Enum, std::size_t count>
  void word(const char* key, Enum value, const std::array<std::string_view, count>& words) {
    text(key, words.at(static_cast<std::size_t>(value)));
  }
  template <class T>
  bool present(const char* /*key*/, const std::optional<T>& value) {
    return value.has_value();
  }
  void add(const char* key, const std::string& json) { fields_.push_back(fmt::format("\"{}\": {}", key, json)); }

  [[nodiscard]] std::string joined() const { return fmt::to_string(fmt::join(fields_, ", ")); }

 private:
  std::vector<std::string> fields_;
};

/// Other programs may write 12 back as 12.0.
bool is_whole(const Json& json) {
  if (!json.is_number_float()) return json.is_number_integer();
  const auto value = json.get<double>();
  return value == std::trunc(value) && value <= far_away;
}

template <class Number>
Number to_number(const Json& json, const char* what, Number least, Number most) {
  const bool right_kind = std::is_integral_v<Number> ? is_whole(json) : json.is_number();
  // Beyond `far_away`, a cast to float or int could be undefined.
  if (right_kind && json.get<double>() >= (std::is_signed_v<Number> ? -far_away : 0) &&
      (sizeof(Number) == sizeof(double) || json.get<double>() <= far_away)) {
    const auto value = json.get<Number>();
    if (value >= least && value <= most) return value;
  }
  throw InputError(fmt::format("\"{}\" must be a {}number from {} to {}", what,
                               std::is_integral_v<Number> ? "whole " : "", least, most));
}

template <class Enum, std::size_t count>
Enum to_word(const Json& json, const char* what, const std::array<std::string_view, count>& words) {
  const auto found = json.is_string() ? std::ranges::find(words, json.get_ref<const std::string&>()) : words.end();
  if (found == words.end()) throw InputError(fmt::format("\"{}\" must be one of {}", what, fmt::join(words, ", ")));
  return static_cast<Enum>(found - words.begin());
}

/// From the four numbers at `first`.
Box to_box(const Json& list, std::size_t first) {
  return {to_number(list[first], "x", -far_away, far_away), to_number(list[first + 1], "y", -far_away, far_away),
          to_number(list[first + 2], "w", 0.0F, far_away), to_number(list[first + 3], "h", 0.0F, far_away)};
}

/// The counterpart of FieldWriter, so that one list of fields serves both.
class FieldReader {
 public:
  explicit FieldReader(const Json& object) : object_(object) {}

  template <class Number>
  void number(const char* key, Number& value, Number least, Number most) const {
    value = to_number(at(key), key, least, most);
  }
  void text(const char* key, std::string& value, std::size_t limit = 4096) const {
    const Json& json = at(key);
    if (!json.is_string() || json.get_ref<const std::string&>().size() > limit) {
      throw InputError(fmt::format("\"{}\" must be text of up to {} bytes", key, limit));
    }
    value = json.get<std::string>();
  }
  void flag(const char* key, bool& value) const {
    if (!at(key).is_boolean()) throw InputError(fmt::format("\"{}\" must be true or false", key));
    value = at(key).get<bool>();
  }
  void box(const char* key, Box& box) const {
    if (list(key).size() != 4) throw InputError(fmt::format("\"{}\" must have four numbers", key));
    box = to_box(at(key), 0);
  }
  template <class Enum, std::size_t count>
  void word(const char* key, Enum& value, const std::array<std::string_view, count>& words) const {
    value = to_word<Enum>(at(key), key, words);
  }
  template <class T>
  bool present(const char* key, std::optional<T>& value) const {
    if (object_.contains(key)) value = T{};
    return value.has_value();
  }

  [[nodiscard]] const Json& at(const char* key) const {
    if (!object_.contains(key)) throw InputError(fmt::format("\"{}\" is missing", key));
    return object_[key];
  }
  [[nodiscard]] const Json& list(const char* key) const {
    if (!at(key).is_array()) throw InputError(fmt::format("\"{}\" must be a list", key));
    return at(key);
  }

 private:
  const Json& object_;
};

void fields(auto& io, SourceLink& source) {
  io.word("kind", source.kind, source_kinds);
  io.text("path", source.name);
  io.text("fingerprint", source.fingerprint);
  io.number("width", source.width, 1, max_image_side);
  io.number("height", source.height, 1, max_image_side);
  io.number("pixel_aspect", source.pixel_aspect, 1e-3, 1e3);
  io.number("fps", source.fps, 0.0, 1e9);
  io.number("frames", source.frames, 0, last_frame);
}

void fields(auto& io, Tuning& tuning) {
  io.number("particles", tuning.particles, min_particles, max_particles);
  io.number("motion", tuning.motion, 0.0F, far_away);
  io.number("learning_rate", tuning.learning_rate, 0.0F, far_away);
  io.number("prefilter", tuning.prefilter, 0.0F, far_away);
  check_tuning(tuning);
}

void fields(auto& io, Settings& settings) {
  io.word("backend", settings.backend, backend_names);
  io.number("seed", settings.seed, std::uint64_t{0}, std::numeric_limits<std::uint64_t>::max());
  fields(io, settings.tuning);
}

void fields(auto& io, Tune& tune) { fields(io, tune.tuning); }

void fields(auto& io, SetRange& command) {
  io.number("in", command.range.first, 0, last_frame);
  io.number("out", command.range.last, command.range.first, last_frame);
}

void fields(auto& io, Calibrate& command) {
  if (!io.present("unit", command.calibration)) return;
  io.text("unit", command.calibration->unit, max_name_bytes);
  io.number("units_per_pixel", command.calibration->units_per_pixel, 1e-30, 1e30);
}

void fields(auto& io, Follow& follow) {
  io.number("from", follow.from, 0, last_frame);
  io.number("to", follow.to, 0, last_frame);
  if (io.present("target", follow.target)) io.number("target", *follow.target, 0, max_target_id);
  io.flag("mend", follow.mend);
}

/// The other commands have some of the same four fields.
template <class Edit>
void fields([[maybe_unused]] auto& io, [[maybe_unused]] Edit& edit) {
  if constexpr (requires { edit.target; }) io.number("target", edit.target, 0, max_target_id);
  if constexpr (requires { edit.frame; }) io.number("frame", edit.frame, 0, last_frame);
  if constexpr (requires { edit.box; }) io.box("box", edit.box);
  if constexpr (requires { edit.name; }) io.text("name", edit.name, max_name_bytes);
}

template <class T>
std::string object_text(T value, FieldWriter writer = {}) {
  fields(writer, value);
  return "{" + writer.joined() + "}";
}

std::string command_text(const Command& command) {
  FieldWriter writer;
  writer.word("do", command.index(), command_names);
  return std::visit([&](const auto& alternative) { return object_text(alternative, writer); }, command);
}

std::string keyframes_text(const Target& target, Keyframe kind) {
  std::vector<int> frames;
  for (const auto& [frame, keyframe] : target.keyframes) {
    if (keyframe == kind) frames.push_back(frame);
  }
  return fmt::format("[{}]", fmt::join(frames, ", "));
}

void append_target(std::string& text, TargetId id, const Target& target) {
  FieldWriter writer;
  writer.number("target", id, 0, max_target_id);
  writer.text("name", target.name);
  writer.add("keyframes", keyframes_text(target, Keyframe::box));
  writer.add("absent", keyframes_text(target, Keyframe::absent));
  text += "\n    {" + writer.joined() + ", \"rows\": [";
  const char* separator = "";
  target.rows.for_each(0, last_frame, [&](int frame, const Row& row) {
    text +=
        fmt::format("{}\n      [{}, {}, {}, {}, {}, {}, {}, \"{}\"]", std::exchange(separator, ","), frame, row.time_s,
                    row.box.x, row.box.y, row.box.width, row.box.height, row.confidence, state_name(row.state));
  });
  text += "\n    ]}";
}

template <std::size_t index = 0>
Command blank_command(std::size_t wanted) {
  if constexpr (index + 1 < std::variant_size_v<Command>) {
    if (wanted != index) return blank_command<index + 1>(wanted);
  }
  return std::variant_alternative_t<index, Command>{};
}

/// Calls read(item) for each, and adds to an error's message which item it is about.
void read_each(const Json& list, const char* noun, const auto& read) {
  for (std::size_t i = 0; i < list.size(); ++i) {
    try {
      read(list[i]);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} {}: {}", noun, i + 1, error.what()));
    }
  }
}

void read_command(const Json& json, Project& project) {
  const FieldReader reader(json);
  Command command = blank_command(to_word<std::size_t>(reader.at("do"), "do", command_names));
  std::visit([&](auto& alternative) { fields(reader, alternative); }, command);
  if (const auto* tune = std::get_if<Tune>(&command)) project.document.tuning = tune->tuning;
  if (const auto* range = std::get_if<SetRange>(&command)) project.document.range = range->range;
  if (const auto* scale = std::get_if<Calibrate>(&command)) project.document.calibration = scale->calibration;
  project.commands.push_back(std::move(command));
}

void read_target(const Json& json, Document& document) {
  const FieldReader reader(json);
  const TargetId id = to_number(reader.at("target"), "target", 0, max_target_id);
  if (document.targets.contains(id)) throw InputError(fmt::format("target {} stands twice", id));
  if (std::ssize(document.targets) == max_targets) throw InputError(fmt::format("the limit is {}", max_targets));
  Target& target = document.targets[id];
  reader.text("name", target.name, max_name_bytes);
  int next_frame = 0;
  read_each(reader.list("rows"), "row", [&](const Json& row) {
    if (!row.is_array() || row.size() != 8)
      throw InputError("it must be [frame, time_s, x, y, w, h, confidence, state]");
    const int frame = to_number(row[0], "frame", next_frame, last_frame);
    target.rows.set(
        frame, {to_number(row[1], "time_s", -1e9, 1e12), to_box(row, 2), to_number(row[6], "confidence", 0.0F, 1.0F),
                to_word<TrackState>(row[7], "state", state_names)});
    next_frame = frame + 1;
  });
  for (const Json& number : reader.list("keyframes")) {
    const int frame = to_number(number, "keyframes", 0, last_frame);
    if (!target.rows.find(frame)) throw InputError(fmt::format("keyframe {} has no row", frame));
    target.keyframes[frame] = Keyframe::box;
  }
  for (const Json& number : reader.list("absent")) {
    target.keyframes[to_number(number, "absent", 0, last_frame)] = Keyframe::absent;
  }
}

Project read_project(const FieldReader& root) {
  Project project;
  const FieldReader source(root.at("source"));
  fields(source, project.source);
  const FieldReader settings(root.at("settings"));
  fields(settings, project.settings);
  project.document.tuning = project.settings.tuning;
  read_each(root.list("commands"), "command", [&](const Json& json) { read_command(json, project); });
  read_each(root.list("results"), "result", [&](const Json& json) { read_target(json, project.document); });
  return project;
}

Json parse_json(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
    throw InputError(fmt::format("the project is damaged: its JSON {} on line {}",
                                 error.byte > text.size() ? "stops short" : "has an error", line));
  } catch (const Json::out_of_range&) {
    throw InputError("the project is damaged: it has a number that is too large");
  }
}

}  // namespace

std::string to_text(const Project& project) {
  std::string text =
      fmt::format("{{\n  \"format\": \"{}\",\n  \"version\": {},\n  \"source\": {},\n  \"settings\": {},\n",
                  format_name, format_version, object_text(project.source), object_text(project.settings));
  text += "  \"commands\": [";
  const char* separator = "";
  for (const Command& command : project.commands) {
    text += fmt::format("{}\n    {}", std::exchange(separator, ","), command_text(command));
  }
  text += "\n  ],\n  \"results\": [";
  separator = "";
  for (const auto& [id, target] : project.document.targets) {
    text += std::exchange(separator, ",");
    append_target(text, id, target);
  }
  return text + "\n  ]\n}\n";
}

Project parse(std::string_view text) {
  const Json json = parse_json(text);
  if (!json.contains("format") || json["format"] != format_name) throw InputError("not a Saccade project");
  const FieldReader root(json);
  const int version = to_number(root.at("version"), "version", 1, last_frame);
  if (version > format_version) {
    throw InputError(
        fmt::format("the project has version {}, and this Saccade reads up to {}; update it", version, format_version));
  }
  try {
    return read_project(root);
  } catch (const InputError& error) {
    throw InputError(fmt::format("the project is damaged: {}", error.what()));
  }
}

}  // namespace saccade::project
