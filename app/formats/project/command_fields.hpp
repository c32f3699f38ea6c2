#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/checks.hpp"
#include "document/commands.hpp"
#include "formats/project/detection_fields.hpp"
#include "formats/project/json_fields.hpp"
#include "formats/project/measuring_fields.hpp"
#include "formats/project/row_text.hpp"
#include "formats/project/styling_fields.hpp"

// The names and the fields of a project's commands.
namespace saccade::project {

inline constexpr std::array<std::string_view, std::variant_size_v<Command>> command_names{
    "place",  "absent",  "end",        "remove_keyframe",
    "rename", "delete",  "start",      "merge",
    "split",  "swap",    "undo",       "redo",
    "tune",   "range",   "track",      "restart",
    "select", "fovea",   "import",     "look",
    "tick",   "measure", "detections", "find"};
inline constexpr std::array<std::string_view, 3> extent_names{"detail", "part", "whole"};

void fields(auto& io, Tuning& tuning) {
  io.number("particles", tuning.particles, min_particles, max_particles);
  io.number("motion", tuning.motion, 0.0F, far_away);
  io.number("learning_rate", tuning.learning_rate, 0.0F, far_away);
  io.number("prefilter", tuning.prefilter, 0.0F, far_away);
  check_tuning(tuning);
}

void fields(auto& io, Tune& tune) { fields(io, tune.tuning); }

void fields(auto& io, SetRange& command) {
  io.number("in", command.range.first, 0, last_frame);
  io.number("out", command.range.last, command.range.first, last_frame);
}

inline void fields(FieldWriter& writer, SetMeasuring& command) { measuring_fields(writer, command.measuring); }
inline void fields(const FieldReader& reader, SetMeasuring& command) { command.measuring = read_measuring(reader); }

void fields(auto& io, Follow& follow) {
  io.number("from", follow.from, 0, last_frame);
  io.number("to", follow.to, 0, last_frame);
  if (io.present("target", follow.target)) io.number("target", *follow.target, 0, max_target_id);
  bool mends = follow.mode == Follow::Mode::mend;
  std::optional<bool> checks = follow.mode == Follow::Mode::check ? std::optional(true) : std::nullopt;
  io.flag("mend", mends);
  if (io.present("check", checks)) io.flag("check", *checks);
  if (mends && checks == true) throw InputError("it cannot both mend and check");
  if (mends || checks == true) follow.mode = mends ? Follow::Mode::mend : Follow::Mode::check;
  bool finds = follow.mode == Follow::Mode::find;
  if (is_stated(io, "find", finds)) io.flag("find", finds);
  if (!finds) return;
  if (mends || checks == true || follow.target || follow.to < follow.from)
    throw InputError("it can find only while it fills forwards for all targets");
  follow.mode = Follow::Mode::find;
}

void fields(auto& io, Tick& tick) {
  io.number("target", tick.target, no_target, max_target_id);
  io.number("first", tick.frames.first, 0, last_frame);
  io.number("last", tick.frames.last, tick.frames.first, last_frame);
  io.flag("on", tick.on);
}

void fields(auto& io, UseFovea& command) {
  io.flag("on", command.on);
  constexpr std::array<std::string_view, 3> schedule_names{"every frame", "sparse", "adaptive"};
  std::optional<Schedule> stated =
      command.schedule != Schedule::every_frame ? std::optional(command.schedule) : std::nullopt;
  if (io.present("schedule", stated)) io.word("schedule", command.schedule, schedule_names);
  if (!io.present("model", command.model)) return;
  io.text("model", command.model->name, max_name_bytes);
  io.text("weights", command.model->weights, max_name_bytes);
}

void fields(auto& io, Prompt& prompt) {
  io.clicks("points", prompt.clicks);
  io.word("extent", prompt.extent, extent_names);
}

inline std::string keyframes_text(const std::map<int, Keyframe>& keyframes, Keyframe kind) {
  std::vector<int> frames;
  for (const auto& [frame, keyframe] : keyframes) {
    if (keyframe == kind) frames.push_back(frame);
  }
  return fmt::format("[{}]", fmt::join(frames, ", "));
}

inline void fields(FieldWriter& writer, Import& command) {
  writer.number("target", command.target, 0, max_target_id);
  writer.text("name", command.name);
  writer.add("keyframes", keyframes_text(command.keyframes, Keyframe::box));
  writer.add("absent", keyframes_text(command.keyframes, Keyframe::absent));
  std::string rows;
  for (const auto& [frame, row] : command.rows) append_row(rows += rows.empty() ? "\n      " : ",\n      ", frame, row);
  writer.add("rows", "[" + rows + "\n    ]");
}

inline void fields(const FieldReader& reader, Import& command) {
  reader.number("target", command.target, 0, max_target_id);
  reader.text("name", command.name, max_name_bytes);
  for (const Json& row : reader.list("rows")) {
    command.rows.push_back(read_row(row, command.rows.empty() ? 0 : command.rows.back().first + 1, 0, 0));
  }
  for (const auto& [key, kind] : {std::pair("keyframes", Keyframe::box), {"absent", Keyframe::absent}}) {
    for (const Json& frame : reader.list(key)) command.keyframes[to_number(frame, key, 0, last_frame)] = kind;
  }
}

/// The other commands have some of the same six fields.
template <class Edit>
void fields([[maybe_unused]] auto& io, [[maybe_unused]] Edit& edit) {
  if constexpr (requires { edit.target; }) io.number("target", edit.target, 0, max_target_id);
  if constexpr (requires { edit.frame; }) io.number("frame", edit.frame, 0, last_frame);
  if constexpr (requires { edit.other; }) io.number("other", edit.other, 0, max_target_id);
  if constexpr (requires { edit.geometry; }) io.geometry(edit.geometry);
  if constexpr (requires { edit.prompt; }) fields(io, edit.prompt);
  if constexpr (requires { edit.name; }) io.text("name", edit.name, max_name_bytes);
}

}  // namespace saccade::project
