#include "formats/project/row_text.hpp"

#include <fmt/compile.h>

namespace saccade::project {

void append_row(std::string& text, int frame, const Observation& row) {
  fmt::memory_buffer line;
  const fmt::appender out(line);
  const Box own = row.box();
  fmt::format_to(out, FMT_COMPILE("[{}, {}, {}, {}, {}, {}, {}, \"{}\""), frame, row.time_s, own.x, own.y, own.width,
                 own.height, row.confidence, state_name(row.state));
  if (row.geometry.kind() != TargetKind::box) fmt::format_to(out, ", [{}]", fmt::join(row.geometry.numbers(), ", "));
  if (!row.mask.empty()) fmt::format_to(out, ", \"{}\"", row.mask.text());
  if (row.angle() != 0) fmt::format_to(out, ", {}", row.angle());
  if (!row.turn().is_seen) fmt::format_to(out, ", false");
  if (row.second) {
    const auto& [box, state] = *row.second;
    fmt::format_to(out, ", [{}, {}, {}, {}, \"{}\"]", box.x, box.y, box.width, box.height, state_name(state));
  }
  text.append(line.data(), line.size()) += ']';
}

std::pair<int, Observation> read_row(const Json& list, int first_frame, int width, int height) {
  const auto refuse = [] {
    throw InputError(
        "it must be [frame, time_s, x, y, w, h, confidence, state], and then any corners or marker, mask, angle and "
        "second opinion");
  };
  std::size_t next = 8;
  if (!list.is_array() || list.size() < next) refuse();
  const int frame = to_number(list[0], "frame", first_frame, last_frame);
  Observation row{.time_s = to_number(list[1], "time_s", -1e9, 1e12)};
  row.geometry = to_box(list, 2);
  row.confidence = to_number(list[6], "confidence", 0.0F, 1.0F);
  row.state = to_word<TrackState>(list[7], "state", state_names);
  const std::size_t numbers = next < list.size() && list[next].is_array() ? list[next].size() : 0;
  if (numbers == 8) row.geometry = to_points(list[next++]);
  if (numbers == 2) row.geometry = {to_points(list[next++]).centre(), {}, row.box().width};
  if (next < list.size() && list[next].is_string()) row.mask = PackedMask::parse(list[next++], width, height);
  if (next < list.size() && list[next].is_number())
    row.geometry = row.geometry.with_turn({to_number(list[next++], "angle", -far_away, far_away)});
  if (next < list.size() && list[next].is_boolean())
    row.geometry = row.geometry.with_turn({row.angle(), list[next++].get<bool>()});
  if (next < list.size() && list[next].is_array() && list[next].size() == 5) {
    const Json& second = list[next++];
    row.second = {to_box(second, 0), to_word<TrackState>(second[4], "state", state_names)};
  }
  if (next < list.size()) refuse();
  return {frame, row};
}

}  // namespace saccade::project
