#include "formats/truth_header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <saccade/errors.hpp>
#include <utility>

#include "io/text.hpp"

namespace saccade {
namespace {

enum class Column : std::uint8_t { left, top, width, height, right, bottom, centre_x, centre_y, frame, other };

Column meaning_of(const std::string& name) {
  constexpr std::array<std::string_view, 9> spellings{" x left x1 xmin minx xtl topleftx ",
                                                      " y top y1 ymin miny ytl toplefty ",
                                                      " w width ",
                                                      " h height ",
                                                      " x2 right xmax maxx xbr ",
                                                      " y2 bottom ymax maxy ybr ",
                                                      " cx xc xcentre xcenter centrex centerx ",
                                                      " cy yc ycentre ycenter centrey centery ",
                                                      " frame frameid framenumber frameno frameindex "};
  constexpr std::array<std::string_view, 7> fillers{"bbox", "bb", "box", "gt", "rect", "px", "pixels"};
  const std::string lower = in_lower_case(name);
  std::string word = " ";
  for (const std::string_view part : split(lower, " _-.()[]")) {
    if (std::ranges::count(fillers, part) == 0) word += part;
  }
  word += ' ';
  const auto found = std::ranges::find_if(spellings, [&](auto all) { return all.find(word) != all.npos; });
  return static_cast<Column>(found - spellings.begin());
}

std::vector<Column> meanings_of(const Record& names) {
  std::vector<Column> meanings(names.size());
  std::ranges::transform(names, meanings.begin(), meaning_of);
  return meanings;
}

std::array<Column, 4> usual_columns(bool corners) {
  using enum Column;
  return {left, top, corners ? right : width, corners ? bottom : height};
}

}  // namespace

std::optional<TruthHeader> TruthHeader::of(const Record& names, bool corners) {
  using enum Column;
  const std::vector<Column> meanings = meanings_of(names);
  const auto has_one = [&](Column column) { return std::ranges::count(meanings, column) == 1; };
  const auto place = [&](Column column) -> std::size_t {
    return std::ranges::find(meanings, column) - meanings.begin();
  };
  const std::array usual = usual_columns(corners);
  TruthHeader header;
  header.has_centres_ = !corners && !std::ranges::all_of(usual, has_one);
  const std::array wanted = header.has_centres_ ? std::array{centre_x, centre_y, width, height} : usual;
  if (!std::ranges::all_of(wanted, has_one)) return std::nullopt;
  header.columns_ = names.size();
  std::ranges::transform(wanted, header.box_.begin(), place);
  if (has_one(frame)) header.frame_column_ = place(frame);
  return header;
}

Record TruthHeader::pick(const Record& cells) {
  const std::optional<double> previous = std::exchange(last_frame_, std::nullopt);
  if (cells.size() != columns_) {
    // An empty cell at either end of a line cannot be seen, so a short line is safe only if the box comes first.
    if (cells.size() == 1 || (cells.size() == 4 && box_ == std::array<std::size_t, 4>{0, 1, 2, 3})) return cells;
    throw InputError(fmt::format("it has {} columns, but the header has {}", cells.size(), columns_));
  }
  if (frame_column_) last_frame_ = number<double>(cells[*frame_column_]);
  if (previous && last_frame_ && *last_frame_ <= *previous) {
    throw InputError(fmt::format("frame {} follows frame {}; there must be one line for each frame, in order",
                                 *last_frame_, *previous));
  }
  return {cells[box_[0]], cells[box_[1]], cells[box_[2]], cells[box_[3]]};
}

std::optional<Region> TruthHeader::placed(std::optional<Region> region) const {
  if (region && has_centres_) {
    region->x -= region->width / 2;
    region->y -= region->height / 2;
  }
  return region;
}

void refuse_contrary_header(const Record& names, bool corners, std::size_t columns_before) {
  const std::array usual = usual_columns(corners);
  for (std::size_t column = 0; names.size() == usual.size() && column < names.size(); ++column) {
    if (const Column meaning = meaning_of(names[column]); meaning >= Column::frame || meaning == usual[column])
      continue;
    throw InputError(fmt::format("the header has '{}' in column {}, but the box's columns are {}", names[column],
                                 columns_before + column + 1, corners ? "x1,y1,x2,y2" : "x,y,w,h"));
  }
}

void check_mot_header(const Record& cells, char separator) {
  const auto column_of = [&](std::initializer_list<std::string_view> names) {
    const auto is_named = [&](const std::string& cell) { return std::ranges::count(names, in_lower_case(cell)) > 0; };
    const auto found = std::ranges::find_if(cells, is_named);
    return found == cells.end() ? std::nullopt : std::optional(found - cells.begin());
  };
  if (cells.size() < 6 || (separator == ' ' && in_lower_case(cells[0]) != "frame")) return;
  if (column_of({"frame"}).value_or(0) != 0 || column_of({"x", "left", "bb_left", "x1", "xmin"}).value_or(2) != 2 ||
      column_of({"w", "width", "bb_width"}).value_or(4) != 4 ||
      column_of({"score", "conf", "confidence"}).value_or(6) != 6) {
    throw InputError("the columns must be frame, id, left, top, width, height, score and class, in this order");
  }
  refuse_contrary_header({cells.begin() + 2, cells.begin() + 6}, false, 2);
}

void refuse_unknown_header(const Record& names, std::size_t columns) {
  constexpr std::size_t corners_of_polygon = 8;
  const std::vector<Column> meanings = meanings_of(names);
  const bool names_corners = columns >= corners_of_polygon && meanings.size() >= 2 && meanings[0] == Column::left &&
                             meanings[1] == Column::top && std::ranges::count(meanings, Column::width) == 0;
  if (names.size() != columns || names_corners) return;
  throw InputError(
      fmt::format("the header above, '{:.80}', does not say which columns are the box; name them x,y,w,h or "
                  "cx,cy,w,h",
                  fmt::to_string(fmt::join(names, ","))));
}

}  // namespace saccade
