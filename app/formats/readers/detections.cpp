#include "formats/readers/detections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <saccade/errors.hpp>
#include <set>

#include "formats/readers/track_builder.hpp"
#include "formats/truth_header.hpp"
#include "io/table.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace saccade {
namespace {

constexpr float no_score = -1;

/// The eighth cell, unless it is -1 or, as in MOT15, the first of three coordinates in the world.
std::string class_in(const Record& cells) {
  if (cells.size() < 8) return "";
  const std::optional<double> number = cell_value(cells[7]);
  // A spreadsheet may spell the three unused cells in a way of its own.
  if (!number) return cells.size() == 10 && cells[7] == cells[8] ? "" : name_in(cells[7]);
  const bool is_in_world = cells.size() == 10 && cell_value(cells[8]) != -1.0 && cell_value(cells[9]) != -1.0;
  return is_in_world || *number < 0 ? "" : std::to_string(whole_cell(cells[7], "the class", 0, 1'000'000));
}

Detection detection_in(const Record& cells) {
  if (cells.size() < 6 || cells.size() > 10) {
    throw InputError(fmt::format(
        "it has {} columns, but MOT has 6 to 10: frame, id, left, top, width, height, score, class", cells.size()));
  }
  const auto real = [&](int column, const char* what) { return number_in(with_decimal_point(cells[column]), what); };
  const Box box{real(2, "left") - 1, real(3, "top") - 1, real(4, "the width"), real(5, "the height")};
  if (box.width < 0 || box.height < 0) throw InputError("the box has a negative size");
  return {box, cells.size() > 6 && !cells[6].empty() ? real(6, "the score") : no_score, class_in(cells)};
}

}  // namespace

DetectionTable parse_detections(std::string_view text) {
  DetectionTable table;
  TableReader records(text);
  bool has_scores = false, is_in_pixels = false;
  try {
    while (!records.done()) {
      const Record cells = records.next();
      if (cells.empty() || cells[0].starts_with('#')) continue;
      if (!records.keeps_separator() && count_numbers(cells) < 4) {
        check_mot_header(cells, records.separator());
        continue;
      }
      records.keep_separator();
      Detection detection = detection_in(cells);
      has_scores |= detection.score != no_score;
      is_in_pixels |= std::max(detection.box.width, detection.box.height) > 1;
      std::vector<Detection>& frame = table[whole_cell(cells[0], "MOT's frame", 1, project::last_frame) - 1];
      if (std::ssize(frame) == max_detections)
        throw InputError(fmt::format("a frame may have up to {} detections", max_detections));
      frame.push_back(std::move(detection));
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("line {}: {}", records.line(), error.what()));
  }
  if (table.empty() && !trimmed(text).empty())
    throw InputError("it has no rows of frame, id, left, top, width, height");
  if (!table.empty() && !is_in_pixels)
    throw InputError("no box is larger than a pixel, so they may be fractions of the picture; give them in pixels");
  if (has_scores) return table;
  for (auto& [frame, detections] : table) {
    for (Detection& detection : detections) detection.score = 1;
  }
  return table;
}

DetectionTable load_detections(const std::filesystem::path& file) {
  const std::string text = read_text_file(file, max_import_mebibytes);
  try {
    return parse_detections(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read the detections in {}: {}", file.string(), error.what()));
  }
}

std::vector<std::string> classes_of(const DetectionTable& table) {
  std::set<std::string> names;
  for (const auto& [frame, detections] : table) {
    for (const Detection& detection : detections) names.insert(detection.name);
  }
  return {names.begin(), names.end()};
}

int interval_of(const DetectionTable& table) {
  if (table.size() < 2) return 1;
  std::vector<int> steps;
  for (auto entry = std::next(table.begin()); entry != table.end(); ++entry)
    steps.push_back(entry->first - std::prev(entry)->first);
  const auto middle = steps.begin() + (std::ssize(steps) - 1) / 2;
  std::ranges::nth_element(steps, middle);
  return *middle;
}

}  // namespace saccade
