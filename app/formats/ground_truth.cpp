#include "formats/ground_truth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <saccade/errors.hpp>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "formats/corner_columns.hpp"
#include "formats/truth_header.hpp"
#include "io/file_names.hpp"
#include "io/table.hpp"
#include "io/text.hpp"

namespace saccade {
namespace {

constexpr double max_coordinate = 1e6;
constexpr std::size_t max_line_bytes = 1000;
constexpr std::size_t max_polygon_bytes = 100'000;
constexpr int max_truth_frames = 10'000'000;

std::string_view without_wrapping(std::string_view line) { return trimmed(line, " \t,;|[]()"); }

/// Separators at the ends of the line are ignored, and so are repeated blanks.
Record cells_of(std::string_view line, std::size_t max_bytes = max_polygon_bytes) {
  TableReader reader(without_wrapping(line), max_bytes);
  Record cells = reader.next();
  for (std::string& cell : cells) cell = std::string(trimmed(cell, " \t,"));
  if (reader.separator() == ' ' || reader.separator() == '\t') std::erase(cells, "");
  return cells;
}

char separator_of(std::string_view line) {
  TableReader reader(without_wrapping(line), max_polygon_bytes);
  reader.next();
  return reader.separator();
}

Region bounding_box(std::span<const double> points) {
  double left = points[0], right = left, top = points[1], bottom = top;
  for (std::size_t i = 2; i < points.size(); i += 2) {
    left = std::min(left, points[i]);
    right = std::max(right, points[i]);
    top = std::min(top, points[i + 1]);
    bottom = std::max(bottom, points[i + 1]);
  }
  return {left, top, right - left, bottom - top};
}

std::vector<double> coordinates_of(std::span<const std::string> cells) {
  std::vector<double> values;
  for (const std::string& cell : cells) {
    const std::optional<double> value = cell_value(cell);
    if (!value) throw InputError(fmt::format("'{}' is not a number", cell));
    if (std::abs(*value) > max_coordinate) {
      throw InputError(fmt::format("{} is beyond {} pixels", cell, max_coordinate));
    }
    values.push_back(*value);
  }
  return values;
}

std::optional<Region> region_of(std::span<const std::string> cells, TruthConvention convention) {
  using enum TruthConvention;
  const std::vector<double> values = coordinates_of(cells);
  const std::size_t count = values.size();
  const bool unknown = std::ranges::any_of(values, [](double value) { return std::isnan(value); });
  if (count == 1 && (unknown || (convention == vot && values[0] == 0))) return std::nullopt;
  const bool is_polygon = convention == vot ? count >= 6 && count % 2 == 0 : convention == zero_based && count == 8;
  if (count != 4 && !is_polygon) {
    const bool takes_polygons = convention == zero_based || convention == vot;
    throw InputError(fmt::format("expected {} numbers but found {}", takes_polygons ? "4 or 8" : "4", count));
  }
  if (unknown) return std::nullopt;
  Region region = is_polygon ? bounding_box(values) : Region{values[0], values[1], values[2], values[3]};
  if (convention == one_based || convention == inclusive_corners) {
    region.x -= 1;
    region.y -= 1;
  }
  if (convention == inclusive_corners || convention == nfs) {
    region.width -= region.x;
    region.height -= region.y;
  }
  return region.width > 0 && region.height > 0 ? std::optional(region) : std::nullopt;
}

bool is_mask_line(std::string_view line) {
  line = trimmed(line, " \t\"");
  return line.starts_with('m') && line.find_first_of("-0123456789") == 1;
}

/// "m", then x,y,w,h of a window, then the lengths of its runs of background and of target in turn, row after row.
std::optional<Region> bounds_of_mask_line(std::string_view line) {
  std::vector<std::int64_t> values;
  for (const std::string_view word : split(line.substr(line.find('m') + 1), ",;| \t\"")) {
    if (word.empty()) continue;
    const std::optional<int> value = number<int>(word);
    if (!value || (*value < 0 && values.size() >= 2)) throw InputError(fmt::format("its mask has '{:.20}'", word));
    values.push_back(*value);
  }
  if (values.size() < 4) throw InputError("its mask lacks x,y,w,h");
  const std::int64_t width = values[2], area = width * values[3];
  std::int64_t at = 0, left = width, right = 0, top = values[3], bottom = 0;
  for (std::size_t run = 4; run < values.size(); at += values[run++]) {
    const std::int64_t last = at + values[run] - 1;
    if (run % 2 == 0 || last < at) continue;
    if (last >= area) throw InputError("its mask has more pixels than its size holds");
    const bool wraps = at / width != last / width;
    left = std::min(left, wraps ? 0 : at % width);
    right = std::max(right, wraps ? width : last % width + 1);
    top = std::min(top, at / width);
    bottom = last / width + 1;
  }
  if (bottom == 0) return std::nullopt;
  return Region{static_cast<double>(values[0] + left), static_cast<double>(values[1] + top),
                static_cast<double>(right - left), static_cast<double>(bottom - top)};
}

/// A line above the first box is a title or a header if it begins with a word and is not mostly numbers.
bool is_heading(const Record& cells) {
  const std::ptrdiff_t numbers = count_numbers(cells);
  return !cell_value(cells.front()) && (numbers < 3 || 2 * numbers <= std::ssize(cells));
}

/// Where a file of corners has its numbers.
class CornerColumns {
 public:
  /// Takes the names as a header, if they have all the corners.
  void consider(const Record& names) {
    constexpr std::array sides{"ulx", "uly", "urx", "ury", "lrx", "lry", "llx", "lly"};  // As TMT calls them.
    Record lower(names.size());
    std::ranges::transform(names, lower.begin(), in_lower_case);
    const auto place_of = [&](const auto& fits) -> std::size_t {
      return std::ranges::find_if(lower, fits) - lower.begin();
    };
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < sides.size(); ++i) {
      places.push_back(
          place_of([&](const std::string& name) { return name == sides.at(i) || name == corner_column_names.at(i); }));
      if (places.back() == names.size()) return;
    }
    const std::size_t share = place_of([](const std::string& name) {
      return std::ranges::any_of(std::array{"share", "view", "visib"},
                                 [&](const char* word) { return name.find(word) != name.npos; });
    });
    if (share < names.size()) places.push_back(share);
    places_ = places;
    count_ = names.size();
  }

  [[nodiscard]] std::optional<TrueCorners> read(const Record& cells) {
    constexpr double least_share = 0.25;
    const std::vector<double> values = coordinates_of(pick(cells));
    if (values.size() == 1 && std::isnan(values[0])) return std::nullopt;
    if (values.size() != 8 && values.size() != 9)
      throw InputError(fmt::format("expected the 8 numbers of four corners but found {}", values.size()));
    const std::vector<float> numbers(values.begin(), values.begin() + 8);
    if (std::ranges::any_of(numbers, [](float value) { return std::isnan(value); }) ||
        std::ranges::count(numbers, 0) == 8)
      return std::nullopt;
    // An empty cell at the start of a line cannot be seen, and would make the share a corner.
    if (const std::size_t before = std::exchange(numbers_, values.size()); before != 0 && before != numbers_)
      throw InputError(fmt::format("it has {} numbers, but the lines before have {}", numbers_, before));
    const double share = values.size() == 9 ? values[8] : 1;
    if (!(share >= 0 && share <= 1)) {
      throw InputError(fmt::format(
          "the share in view is {}, not from 0 to 1; any other column needs a header with x1, y1 to x4, y4", share));
    }
    return TrueCorners{Geometry::of_numbers(numbers).quad(), share >= least_share};
  }

 private:
  [[nodiscard]] Record pick(const Record& cells) const {
    if (cells.size() == 1) return cells;
    if (places_.empty()) return {cells.begin() + (is_image_name(cells[0]) ? 1 : 0), cells.end()};
    if (cells.size() != count_)
      throw InputError(fmt::format("it has {} columns, but the header has {}", cells.size(), count_));
    Record picked;
    for (const std::size_t place : places_) picked.push_back(cells[place]);
    return picked;
  }

  std::vector<std::size_t> places_;  ///< Of the corners and any share, under a header.
  std::size_t count_ = 0;            ///< Of that header's names.
  std::size_t numbers_ = 0;          ///< On the last line with a label.
};

/// Visits the lines that are not blank. An InputError gains the line's number.
void for_each_line(std::string_view text, const auto& visit) {
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    try {
      if (!without_wrapping(line).empty()) visit(line);
    } catch (const InputError& error) {
      throw InputError(fmt::format("line {}: {}", number, error.what()));
    }
  }
}

}  // namespace

GroundTruth parse_ground_truth(std::string_view text, TruthConvention convention) {
  using enum TruthConvention;
  const bool corners = convention == inclusive_corners || convention == nfs;
  GroundTruth truth;
  std::optional<TruthHeader> header;
  std::string_view heading, comment;  // The last of each above the first row.
  for_each_line(text, [&](std::string_view line) {
    if (truth.size() == max_truth_frames) throw InputError(fmt::format("the limit is {} frames", max_truth_frames));
    if ((convention == zero_based || convention == vot) && is_mask_line(line)) {
      return truth.push_back(bounds_of_mask_line(line));
    }
    const Record cells = cells_of(line, convention == vot ? max_polygon_bytes : max_line_bytes);
    if (cells.empty()) return;
    if (cells[0].starts_with('#')) {
      comment = line.substr(line.find('#') + 1);
    } else if (truth.empty() && is_heading(cells)) {
      heading = line;
      if (auto named = TruthHeader::of(cells, corners)) header = named;
      if (!header) refuse_contrary_header(cells, corners);
    } else {
      if (truth.empty() && !header) {
        // NumPy writes a header as a comment.
        if (const Record names = cells_of(comment); names.size() == cells.size())
          header = TruthHeader::of(names, corners);
        if (!header && separator_of(heading) == separator_of(line))
          refuse_unknown_header(cells_of(heading), cells.size());
      }
      const std::span box = convention == nfs && cells.size() > 4 ? std::span(cells).subspan(1, 4) : std::span(cells);
      truth.push_back(header ? header->placed(region_of(header->pick(cells), convention)) : region_of(box, convention));
    }
  });
  return truth;
}

CornerTruth parse_corner_truth(std::string_view text) {
  CornerTruth truth;
  CornerColumns columns;
  for_each_line(text, [&](std::string_view line) {
    if (truth.size() == max_truth_frames) throw InputError(fmt::format("the limit is {} frames", max_truth_frames));
    const Record cells = cells_of(line, max_line_bytes);
    if (cells.empty()) return;
    if (!cells[0].starts_with('#') && !(truth.empty() && is_heading(cells)))
      return truth.push_back(columns.read(cells));
    if (!truth.empty()) return;
    // TMT's header has both spaces and tabs between its names.
    std::string names(trimmed(line, "# "));
    std::ranges::replace(names, '\t', ' ');
    columns.consider(cells_of(names));
    columns.consider(cells_of(trimmed(line, "# ")));
  });
  return truth;
}

GroundTruth boxes_of(const CornerTruth& corners) {
  GroundTruth truth(corners.size());
  for (std::size_t frame = 0; frame < corners.size(); ++frame) {
    if (!corners[frame] || !corners[frame]->is_in_view) continue;
    const auto [x, y, width, height] = Geometry(corners[frame]->quad).box();
    truth[frame] = {x, y, width, height};
  }
  return truth;
}

void apply_absence_flags(std::string_view flags, GroundTruth& truth, FlagKind kind) {
  std::vector<std::string_view> words = split(flags, ",;| \t\n\"");
  std::erase(words, "");
  if (words.size() != truth.size()) {
    throw InputError(fmt::format("it has {} flags for {} lines of ground truth", words.size(), truth.size()));
  }
  const bool is_cover = kind == FlagKind::cover;
  for (std::size_t frame = 0; frame < words.size(); ++frame) {
    double flag = number<double>(words[frame]).value_or(-1);
    if (kind == FlagKind::fault && (flag > 0 || std::isnan(flag))) flag = 1;
    if (!(flag >= 0 && flag <= (is_cover ? 8 : 1)) || flag != std::floor(flag)) {
      throw InputError(
          fmt::format("flag {} is '{:.20}', not {}", frame + 1, words[frame], is_cover ? "0 to 8" : "0 or 1"));
    }
    if (flag == (is_cover ? 0 : 1)) truth[frame].reset();
  }
}

std::vector<MotRow> parse_mot_rows(std::string_view text, MotFile file) {
  constexpr std::size_t columns = 6;  // Frame, id and the box. In ground truth, next comes a 0 for a box to ignore.
  constexpr int last_category = 13;
  std::vector<MotRow> rows;
  std::set<std::pair<int, int>> seen;
  for_each_line(text, [&](std::string_view line) {
    const Record cells = cells_of(line, max_line_bytes);
    if (cells.empty() || cells[0].starts_with('#')) return;
    if (rows.empty() && is_heading(cells)) return check_mot_header(cells, separator_of(line));
    if (cells.size() < columns)
      throw InputError(fmt::format("it has {}, but MOT has 6 or more", counted(std::ssize(cells), "column")));
    const std::span box_cells = std::span(cells).subspan(2, 4);
    // A tracker that writes NaN claims no box, which must not count as a false one.
    const auto is_nan = [](const std::string& cell) { return std::isnan(cell_value(cell).value_or(0)); };
    if (file == MotFile::results && std::ranges::any_of(box_cells, is_nan)) return;
    MotRow& row = rows.emplace_back();
    row.frame = whole_cell(cells[0], "the frame", 1, max_truth_frames) - 1;
    row.id = whole_cell(cells[1], "the id", 0, max_truth_frames);
    const std::optional<Region> box = region_of(box_cells, TruthConvention::one_based);
    row.box = box.value_or(Region{});
    if (file == MotFile::truth) {
      row.is_ignored = !box || (cells.size() > columns && cell_value(cells[columns]) == 0);
      // The class comes next, where MOT15 has the first of three coordinates in the world.
      const double category = cells.size() == 8 || cells.size() == 9 ? cell_value(cells[7]).value_or(0) : 0;
      if (category >= 1 && category <= last_category) row.category = static_cast<int>(category);
    }
    if (!row.is_ignored && !seen.emplace(row.frame, row.id).second)
      throw InputError("its target has a box on this frame already");
  });
  return rows;
}

std::map<int, TruthSpan> parse_mot_truth(std::string_view text) {
  std::map<int, std::map<int, Region>> boxes;
  for (const MotRow& row : parse_mot_rows(text, MotFile::truth)) {
    if (!row.is_ignored) boxes[row.id].emplace(row.frame, row.box);
  }
  std::map<int, TruthSpan> targets;
  std::int64_t all_frames = 0;
  for (const auto& [id, track] : boxes) {
    const int first = track.begin()->first, length = track.rbegin()->first - first + 1;
    all_frames += length;
    if (all_frames > max_truth_frames) {
      throw InputError(fmt::format("the limit is {} frames, over all targets", max_truth_frames));
    }
    TruthSpan& span = targets[id] = {first, GroundTruth(length)};
    for (const auto& [frame, box] : track) span.truth[frame - first] = box;
  }
  return targets;
}

}  // namespace saccade
