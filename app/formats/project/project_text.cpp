#include <fmt/format.h>
#include <fmt/ranges.h>

#include <saccade/errors.hpp>
#include <saccade/image.hpp>

#include "formats/project/command_fields.hpp"
#include "formats/project/json_fields.hpp"
#include "formats/project/json_stream.hpp"
#include "formats/project/measuring_fields.hpp"
#include "formats/project/project.hpp"
#include "formats/project/row_text.hpp"

namespace saccade::project {
namespace {

using project::fields;

constexpr std::string_view format_name = "saccade project";
constexpr std::array<std::string_view, 3> source_kinds{"file", "demo", "live"};
constexpr std::array<std::string_view, 3> backend_names{"auto", "cuda", "cpu"};

void fields(auto& io, SourceLink& source) {
  io.word("kind", source.kind, source_kinds);
  io.text("path", source.name);
  io.text("fingerprint", source.fingerprint);
  io.number("width", source.width, 1, max_image_side);
  io.number("height", source.height, 1, max_image_side);
  io.number("pixel_aspect", source.pixel_aspect, 1e-3, 1e3);
  io.number("fps", source.fps, 0.0, 1e9);
  io.number("frames", source.frames, 0, last_frame);
  std::optional<double> stated = source.capture_fps > 0 ? std::optional(source.capture_fps) : std::nullopt;
  if (io.present("capture_fps", stated)) io.number("capture_fps", source.capture_fps, 1e-6, 1e9);
}

void fields(auto& io, Settings& settings) {
  io.word("backend", settings.backend, backend_names);
  io.number("seed", settings.seed, std::uint64_t{0}, std::numeric_limits<std::uint64_t>::max());
  fields(io, settings.tuning);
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

void append_target(std::string& text, TargetId id, const Target& target) {
  FieldWriter writer;
  writer.number("target", id, 0, max_target_id);
  writer.text("name", target.name);
  if (target.is_found) writer.flag("found", true);
  writer.add("keyframes", keyframes_text(target.keyframes, Keyframe::box));
  writer.add("absent", keyframes_text(target.keyframes, Keyframe::absent));
  std::vector<std::string> prompts;
  for (const auto& [frame, prompt] : target.prompts) {
    FieldWriter place;
    place.number("frame", frame, 0, last_frame);
    prompts.push_back(object_text(prompt, place));
  }
  if (!prompts.empty()) writer.add("selections", fmt::format("[{}]", fmt::join(prompts, ", ")));
  text += "\n    {" + writer.joined() + ", \"rows\": [";
  const char* separator = "";
  target.rows.for_each(0, last_frame, [&](int frame, const Observation& row) {
    append_row(text.append(std::exchange(separator, ",")).append("\n      "), frame, row);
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

/// Adds to an error's message which item it is about.
void read_item(const char* noun, std::size_t index, const auto& read) {
  try {
    read();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} {}: {}", noun, index + 1, error.what()));
  }
}

/// Versions 1 and 2 had a command that set the scale alone, and that undo passed over. Its scale goes into the last
/// `measure` command, or into a new one at the start, where a restart keeps undo from reaching it.
void convert_calibration(const FieldReader& reader, Project& project) {
  std::optional<Calibration> scale;
  if (reader.present("unit", scale)) {
    reader.text("unit", scale->unit, max_name_bytes);
    reader.number("units_per_pixel", scale->units_per_pixel, 1e-30, 1e30);
  }
  std::vector<Command>& commands = project.commands;
  if (!has_command<SetMeasuring>(project)) commands.insert(commands.begin(), {SetMeasuring{}, Restart{}});
  const auto last = std::find_if(commands.rbegin(), commands.rend(), is_command<SetMeasuring>);
  Measuring& measuring = std::get<SetMeasuring>(*last).measuring;
  measuring.scale = scale;
  measuring.ruler.reset();
  measuring.plane.reset();
  project.document.measuring = measuring;
}

void read_command(const Json& json, Project& project) {
  const FieldReader reader(json);
  if (reader.at("do") == "calibrate") return convert_calibration(reader, project);
  Command command = blank_command(to_word<std::size_t>(reader.at("do"), "do", command_names));
  std::visit([&](auto& alternative) { fields(reader, alternative); }, command);
  if (const auto* tune = std::get_if<Tune>(&command)) project.document.tuning = tune->tuning;
  if (const auto* range = std::get_if<SetRange>(&command)) project.document.range = range->range;
  if (const auto* fovea = std::get_if<UseFovea>(&command)) {
    project.document.fovea = fovea->on;
    project.document.schedule = fovea->schedule;
  }
  if (const auto* styling = std::get_if<SetStyling>(&command)) project.document.styling = styling->styling;
  if (const auto* tick = std::get_if<Tick>(&command)) tick->apply_to(project.document);
  if (const auto* detect = std::get_if<Detect>(&command)) detect->apply_to(project.document);
  project.commands.push_back(std::move(command));
}

/// Puts targets together from the items of their lists, which may come in any order.
class TargetReader {
 public:
  explicit TargetReader(Project& project) : source_(project.source), document_(project.document) {}

  void add_row(const Json& row) {
    read_item("row", rows_++, [&] {
      const auto [frame, read] = read_row(row, next_frame_, source_.width, source_.height);
      if (frame > next_frame_) count_stretch();
      if (rows_ > 1 && read.geometry.kind() != target_.kind())
        throw InputError(fmt::format("it is not a {}, as the rows before it are", kind_name(target_.kind())));
      target_.rows.set(frame, read);
      next_frame_ = frame + 1;
    });
  }

  void count_stretch() {
    if (++stretches_ > max_stretches)
      throw InputError(fmt::format("the limit is {} separate stretches of rows", max_stretches));
  }

  void add_keyframe(const Json& frame) { boxes_.push_back(to_number(frame, "keyframes", 0, last_frame)); }
  void add_absence(const Json& frame) {
    target_.keyframes[to_number(frame, "absent", 0, last_frame)] = Keyframe::absent;
  }

  void add_selection(const Json& selection) {
    read_item("selection", target_.prompts.size(), [&] {
      const FieldReader reader(selection);
      const auto [entry, is_new] = target_.prompts.try_emplace(to_number(reader.at("frame"), "frame", 0, last_frame));
      if (!is_new) throw InputError("it has no keyframe of its own");
      fields(reader, entry->second);
    });
  }

  /// Takes the rest of the target, whose lists are empty by now.
  void finish(const Json& json) {
    const FieldReader reader(json);
    const TargetId id = to_number(reader.at("target"), "target", 0, max_target_id);
    if (document_.targets.contains(id)) throw InputError(fmt::format("target {} stands twice", id));
    if (json.contains("found")) reader.flag("found", target_.is_found);
    if (!target_.is_found && document_.is_full()) throw InputError(fmt::format("the limit is {}", max_targets));
    reader.text("name", target_.name, max_name_bytes);
    for (const char* key : {"rows", "keyframes", "absent"}) std::ignore = reader.list(key);
    if (json.contains("selections")) std::ignore = reader.list("selections");
    for (const int frame : std::exchange(boxes_, {})) {
      if (!target_.rows.find(frame)) throw InputError(fmt::format("keyframe {} has no row", frame));
      target_.keyframes.try_emplace(frame, Keyframe::box);
    }
    for (const auto& [frame, prompt] : target_.prompts) {
      if (!target_.keyframes.contains(frame))
        throw InputError(fmt::format("the selection on frame {} has no keyframe", frame));
    }
    document_.targets[id] = std::exchange(target_, {});
    rows_ = next_frame_ = 0;
  }

 private:
  const SourceLink& source_;
  Document& document_;
  Target target_;
  std::vector<int> boxes_;
  int rows_ = 0;
  int next_frame_ = 0;
  int stretches_ = 0;
};

/// A file does not state a row's target or origin, since its place, the keyframes and the imports tell them.
void restore_origins(Project& project) {
  for (auto& [id, target] : project.document.targets) {
    FrameMap<Observation> restored;
    const Origin of_keyframe = target.is_found ? Origin::imported : Origin::drawn;
    target.rows.for_each(0, last_frame, [&, &keyframes = target.keyframes, owner = id](int frame, Observation row) {
      row.id = owner;
      if (keyframes.contains(frame)) row.origin = of_keyframe;
      restored.set(frame, row);
    });
    target.rows = std::move(restored);
  }
  for (const Command& command : project.commands) {
    const auto* import = std::get_if<Import>(&command);
    if (!import) continue;
    for (const auto& [frame, imported] : import->rows) {
      const Observation* stored = project.document.row(import->target, frame);
      if (!stored || stored->geometry != imported.geometry) continue;
      Observation row = *stored;
      row.origin = Origin::imported;
      project.document.targets.at(row.id).rows.set(frame, row);
    }
  }
}

/// `head` has been read beforehand, since rows cannot be checked without it.
Project read_project(const FieldReader& head, std::string_view text) {
  Project project;
  const FieldReader source(head.at("source"));
  fields(source, project.source);
  const FieldReader settings(head.at("settings"));
  fields(settings, project.settings);
  project.document.tuning = project.settings.tuning;

  TargetReader targets(project);
  const auto of_target = [&](void (TargetReader::*read)(const Json&)) {
    return [&, read](const Json& item) {
      read_item("result", project.document.targets.size(), [&] { (targets.*read)(item); });
    };
  };
  int command_count = 0;
  const auto add_command = [&](const Json& item) {
    read_item("command", command_count++, [&] { read_command(item, project); });
  };
  int next_camera = 0, camera_rows = 0;
  const auto add_camera = [&](const Json& item) {
    read_item("camera row", camera_rows++, [&] {
      const auto [frame, camera] = read_camera_row(item, next_camera);
      if (frame > next_camera) targets.count_stretch();
      project.document.camera.set(frame, camera);
      next_camera = frame + 1;
    });
  };
  JsonPlan plan{{"/commands", add_command},
                {"/commands/box", {}},
                {"/commands/quad", {}},
                {"/commands/marker", {}},
                {"/commands/points", {}},
                {"/commands/keyframes", {}},
                {"/commands/absent", {}},
                {"/commands/rows", {}},
                {"/commands/blank", {}},
                {"/commands/classes", {}},
                {"/commands/targets", {}},
                {"/results", of_target(&TargetReader::finish)},
                {"/results/rows", of_target(&TargetReader::add_row)},
                {"/results/keyframes", of_target(&TargetReader::add_keyframe)},
                {"/results/absent", of_target(&TargetReader::add_absence)},
                {"/results/selections", of_target(&TargetReader::add_selection)},
                {"/results/selections/points", {}},
                {"/measuring", {}},
                {"/look", {}},
                {"/look/targets", {}},
                {"/look/handovers", {}},
                {"/commands/handovers", {}},
                {"/camera", add_camera}};
  for (const char* parent : {"commands", "measuring"}) {
    for (const char* key : measuring_containers) plan[fmt::format("/{}/{}", parent, key)] = {};
  }
  const Json top = read_json(text, plan);
  for (const char* key : {"commands", "results"}) std::ignore = FieldReader(top).list(key);
  if (top.contains("measuring")) project.document.measuring = read_measuring(FieldReader(top["measuring"]));
  if (top.contains("look")) {
    SetStyling in_force;
    fields(FieldReader(top["look"]), in_force);
    project.document.styling = in_force.styling;
  }
  restore_origins(project);
  return project;
}

/// Turns a fault into one of a damaged project.
auto read_or_damaged(const auto& read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError(fmt::format("the project is damaged: {}", error.what()));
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
    text.append(std::exchange(separator, ",")).append("\n    ").append(command_text(command));
  }
  text += "\n  ],\n";
  // Undo leaves no trace in the commands of what it brought back.
  if (has_command<SetMeasuring>(project)) {
    text += fmt::format("  \"measuring\": {},\n", object_text(SetMeasuring{project.document.measuring}));
  }
  if (has_command<SetStyling>(project) && has_command<Undo, Merge, Split>(project)) {
    text += fmt::format("  \"look\": {},\n", object_text(SetStyling{project.document.styling}));
  }
  if (!project.document.camera.empty()) {
    text += "  \"camera\": [";
    separator = "";
    project.document.camera.for_each(0, last_frame, [&](int frame, const CameraFrame& camera) {
      text += fmt::format("{}\n    {}", std::exchange(separator, ","), camera_text(frame, camera));
    });
    text += "\n  ],\n";
  }
  text += "  \"results\": [";
  separator = "";
  for (const auto& [id, target] : project.document.targets) {
    text += std::exchange(separator, ",");
    append_target(text, id, target);
  }
  text += "\n  ]\n}\n";
  return text;
}

Project parse(std::string_view text) {
  static constexpr std::array head_keys{"format", "version", "source", "settings"};
  const Json json = read_or_damaged([&] { return read_json(text, {{"/source", {}}, {"/settings", {}}}, head_keys); });
  if (!json.contains("format") || json["format"] != format_name) throw InputError("not a Saccade project");
  const FieldReader root(json);
  const int version = to_number(root.at("version"), "version", 1, last_frame);
  if (version > format_version) {
    throw InputError(
        fmt::format("the project has version {}, and this Saccade reads up to {}; update it", version, format_version));
  }
  return read_or_damaged([&] { return read_project(root, text); });
}

}  // namespace saccade::project
