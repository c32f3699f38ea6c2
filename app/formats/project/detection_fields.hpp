#pragma once

#include <fmt/ranges.h>

#include "document/commands.hpp"
#include "formats/project/json_fields.hpp"

// The fields of the commands `detections` and `find`.
namespace saccade::project {

void min_score_field(auto& io, std::optional<float>& min_score) {
  if (io.present("min_score", min_score)) io.number("min_score", *min_score, -far_away, far_away);
}

void detector_fields(auto& io, Find& command) {
  if (io.present("every", command.every)) io.number("every", *command.every, 1, last_frame);
  min_score_field(io, command.min_score);
  if (is_stated(io, "resumes", command.resumes)) io.flag("resumes", command.resumes);
}

inline void fields(FieldWriter& writer, Find& command) {
  writer.add("classes", Json(command.classes).dump(-1, ' ', false, Json::error_handler_t::replace));
  detector_fields(writer, command);
}

inline void fields(const FieldReader& reader, Find& command) {
  for (const Json& name : reader.list("classes")) {
    if (!name.is_string()) throw InputError("\"classes\" must be a list of names");
    command.classes.push_back(name.get<std::string>());
  }
  detector_fields(reader, command);
}

void detector_fields(auto& io, Detect& command) {
  io.number("every", command.every, 1, last_frame);
  min_score_field(io, command.min_score);
  if (is_stated(io, "eager", command.is_eager)) io.flag("eager", command.is_eager);
}

inline void fields(FieldWriter& writer, Detect& command) {
  detector_fields(writer, command);
  if (!command.blank.empty()) writer.add("blank", fmt::format("[{}]", fmt::join(command.blank, ", ")));
  std::string rows;
  for (const auto& [frame, detection] : command.rows) {
    const auto& [box, score, name] = detection;
    rows += fmt::format("{}\n      [{}, {}, {}, {}, {}, {}, {}]", rows.empty() ? "" : ",", frame, box.x, box.y,
                        box.width, box.height, score, Json(name).dump(-1, ' ', false, Json::error_handler_t::replace));
  }
  writer.add("rows", "[" + rows + "\n    ]");
}

inline void fields(const FieldReader& reader, Detect& command) {
  detector_fields(reader, command);
  if (is_stated(reader, "blank", false)) {
    for (const Json& frame : reader.list("blank")) command.blank.push_back(to_number(frame, "blank", 0, last_frame));
  }
  for (const Json& row : reader.list("rows")) {
    if (!row.is_array() || row.size() != 7 || !row[6].is_string() ||
        row[6].get_ref<const std::string&>().size() > max_name_bytes)
      throw InputError("a detection must be [frame, x, y, w, h, score, name]");
    command.rows.emplace_back(
        to_number(row[0], "frame", 0, last_frame),
        Detection{to_box(row, 1), to_number(row[5], "score", -far_away, far_away), row[6].get<std::string>()});
  }
}

}  // namespace saccade::project
