#include "formats/ground_truth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <saccade/errors.hpp>
#include <span>
#include <string>

#include "common/text.hpp"

namespace saccade {
namespace {

using Cells = std::vector<std::string>;

constexpr double max_coordinate = 1e6;
constexpr std::size_t max_line_bytes = 1000;

/// The likeliest separator that stands outside quotes. Where it is not the comma, commas are decimal ones.
char separator_of(std::string_view line) {
  std::string unquoted;
  const std::vector<std::string_view> parts = split(line, "\"");
  for (std::size_t outside = 0; outside < parts.size(); outside += 2) unquoted += parts[outside];
  for (const char separator : {';', '\t', '|', ','}) {
    if (unquoted.find(separator) != std::string::npos) return separator;
  }
  return ' ';
}

/// Separators at the ends of the line are ignored, and so are repeated blanks.
Cells cells_of(std::string_view line) {
  line = trimmed(line, " \t,;|[]()");
  if (line.empty() || line.starts_with('#')) return {};
  const char separator = separator_of(line);
  const bool blank_separated = separator == ' ' || separator == '\t';
  Cells cells(1);
  bool quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (!quoted && (letter == separator || (blank_separated && letter == ' '))) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell, " \t,"));
  if (blank_separated) std::erase(cells, "");
  return cells;
}

std::optional<double> value_of(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return number<double>(cell);
}

/// Where a header puts the box among its columns.
struct Header {
  std::size_t columns = 0;
  std::array<std::size_t, 4> box{};

  [[nodiscard]] Cells pick(const Cells& cells) const {
    if (cells.size() == columns) return {cells[box[0]], cells[box[1]], cells[box[2]], cells[box[3]]};
    // An empty cell at either end of a line cannot be seen, so a short line is safe only if the box comes first.
    if (cells.size() == 1 || (cells.size() == 4 && box == std::array<std::size_t, 4>{0, 1, 2, 3})) return cells;
    throw InputError(fmt::format("it has {} columns, but the header has {}", cells.size(), columns));
  }
};

enum class Column : std::uint8_t { left, top, width, height, right, bottom, other };

Column meaning_of(const std::string& name) {
  constexpr std::array<std::string_view, 6> spellings{
      " x left x1 xmin xtl ", " y top y1 ymin ytl ", " w width ",
      " h height ",           " x2 right xmax xbr ", " y2 bottom ymax ybr "};
  std::string word = " " + name + " ";
  std::ranges::transform(word, word.begin(), [](unsigned char letter) { return std::tolower(letter); });
  const auto found = std::ranges::find_if(spellings, [&](auto all) { return all.find(word) != all.npos; });
  return static_cast<Column>(found - spellings.begin());
}

/// Empty unless the names hold each of the layout's columns once. Refuses four names that contradict the layout.
std::optional<Header> header_of(const Cells& names, TruthConvention convention) {
  using enum Column;
  const bool corners = convention == TruthConvention::inclusive_corners;
  const std::array wanted{left, top, corners ? right : width, corners ? bottom : height};
  std::vector<Column> meanings(names.size());
  std::ranges::transform(names, meanings.begin(), meaning_of);
  if (std::ranges::all_of(wanted, [&](Column column) { return std::ranges::count(meanings, column) == 1; })) {
    Header header{names.size()};
    std::ranges::transform(wanted, header.box.begin(),
                           [&](Column column) { return std::ranges::find(meanings, column) - meanings.begin(); });
    return header;
  }
  for (std::size_t column = 0; names.size() == wanted.size() && column < names.size(); ++column) {
    if (meanings[column] == other || meanings[column] == wanted[column]) continue;
    throw InputError(fmt::format("the header has '{}' in column {}, but this layout's columns are {}", names[column],
                                 column + 1, corners ? "x1,y1,x2,y2" : "x,y,w,h"));
  }
  return std::nullopt;
}

Region bounding_box(std::span<const double> points) {
  const auto [left, right] = std::minmax({points[0], points[2], points[4], points[6]});
  const auto [top, bottom] = std::minmax({points[1], points[3], points[5], points[7]});
  return {left, top, right - left, bottom - top};
}

std::optional<Region> region_of(const Cells& cells, TruthConvention convention) {
  std::vector<double> values;
  for (const std::string& cell : cells) {
    const std::optional<double> value = value_of(cell);
    if (!value) throw InputError(fmt::format("'{}' is not a number", cell));
    if (std::abs(*value) > max_coordinate) {
      throw InputError(fmt::format("{} is beyond {} pixels", cell, max_coordinate));
    }
    values.push_back(*value);
  }
  const bool unknown = std::ranges::any_of(values, [](double value) { return std::isnan(value); });
  const bool takes_polygons = convention == TruthConvention::zero_based;
  if (unknown && values.size() == 1) return std::nullopt;
  if (values.size() != 4 && !(values.size() == 8 && takes_polygons)) {
    throw InputError(fmt::format("expected {} numbers but found {}", takes_polygons ? "4 or 8" : "4", values.size()));
  }
  if (unknown) return std::nullopt;
  Region region = values.size() == 8 ? bounding_box(values) : Region{values[0], values[1], values[2], values[3]};
  if (convention != TruthConvention::zero_based) {
    region.x -= 1;
    region.y -= 1;
  }
  if (convention == TruthConvention::inclusive_corners) {
    region.width -= region.x;
    region.height -= region.y;
  }
  return region.width > 0 && region.height > 0 ? std::optional(region) : std::nullopt;
}

/// A line above the first box is a title or a header if it begins with a word and is not mostly numbers.
bool is_heading(const Cells& cells) {
  const auto numbers = std::ranges::count_if(cells, [](const std::string& cell) { return value_of(cell).has_value(); });
  return !value_of(cells.front()) && (numbers < 3 || 2 * numbers <= std::ssize(cells));
}

}  // namespace

GroundTruth parse_ground_truth(std::string_view text, TruthConvention convention) {
  GroundTruth truth;
  std::optional<Header> header;
  int line_number = 0;
  for (const std::string_view line : split(text, "\n")) {
    ++line_number;
    try {
      if (line.size() > max_line_bytes) throw InputError(fmt::format("it is over {} bytes long", max_line_bytes));
      const Cells cells = cells_of(line);
      if (cells.empty()) continue;
      if (truth.empty() && is_heading(cells)) {
        if (const auto named = header_of(cells, convention)) header = named;
      } else {
        truth.push_back(region_of(header ? header->pick(cells) : cells, convention));
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("line {}: {}", line_number, error.what()));
    }
  }
  return truth;
}

void apply_absence_flags(std::string_view flags, GroundTruth& truth) {
  std::vector<std::string_view> words = split(flags, ",; \t\n");
  std::erase(words, "");
  if (words.size() != truth.size()) {
    throw InputError(fmt::format("it has {} flags for {} lines of ground truth", words.size(), truth.size()));
  }
  for (std::size_t frame = 0; frame < words.size(); ++frame) {
    if (words[frame] == "1") {
      truth[frame].reset();
    } else if (words[frame] != "0") {
      throw InputError(fmt::format("flag {} is '{:.20}', not 0 or 1", frame + 1, words[frame]));
    }
  }
}

}  // namespace saccade
