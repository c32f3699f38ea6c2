#pragma once

#include "formats/project/json_fields.hpp"
#include "formats/project/project.hpp"

// A row as the JSON list of docs/projects.md.
namespace saccade::project {

void append_row(std::string& text, int frame, const Observation& row);

/// Throws InputError if it is damaged, comes before `first_frame`, or has a mask beyond a picture of this size.
[[nodiscard]] std::pair<int, Observation> read_row(const Json& list, int first_frame, int width, int height);

}  // namespace saccade::project
