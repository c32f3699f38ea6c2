#include "formats/measure_arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <saccade/errors.hpp>

#include "formats/lengths.hpp"
#include "io/file_names.hpp"
#include "io/table.hpp"
#include "io/text.hpp"

namespace saccade {
namespace {

/// "PLACES[=SIZE][@POSITION]".
struct Marking {
  std::vector<Spot> spots;
  std::string size;
  std::optional<Position> position;

  [[nodiscard]] int frame_in(const MeasureScope& scope) const {
    return position ? scope.frame_of(*position) : scope.first_frame;
  }
};

Marking read_marking(std::string_view typed, std::size_t spots, bool has_size, const char* form) {
  Marking marking;
  std::string text(typed);
  if (const std::size_t at = text.find('@'); at != std::string::npos) {
    const std::size_t end = std::min(text.find('=', at), text.size());
    marking.position = parse_position(text.substr(at + 1, end - at - 1));
    text.erase(at, end - at);
  }
  const std::vector<std::string_view> halves = split(text, "=");
  std::vector<std::string_view> fields = split(halves.front(), ",;()[] \t");
  std::erase(fields, "");
  for (std::size_t i = 0; i + 1 < fields.size(); i += 2) {
    const std::optional<double> x = number<double>(fields[i]), y = number<double>(fields[i + 1]);
    if (x && y) marking.spots.push_back({*x, *y});
  }
  if (fields.size() != 2 * spots || marking.spots.size() != spots || halves.size() != (has_size ? 2 : 1)) {
    throw InputError(fmt::format("'{}' is not {}", typed, form));
  }
  marking.size = halves.back();
  return marking;
}

template <class Enum, std::size_t count>
Enum word_among(std::string_view text, const std::array<std::string_view, count>& words) {
  const auto found = std::ranges::find(words, in_lower_case(std::string(trimmed(text))));
  if (found == words.end()) throw InputError(fmt::format("'{}' is not one of {}", text, fmt::join(words, ", ")));
  return static_cast<Enum>(found - words.begin());
}

/// Adds an item that is not there yet.
template <class Item>
void add_once(std::vector<Item>& items, const Item& item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
}

}  // namespace

MeasureChange parse_ruler(std::string_view text) {
  const Marking marking = read_marking(text, 2, true, "X1,Y1,X2,Y2=LENGTH, such as 40,300,520,300=2.5m");
  const auto [length, unit] = parse_length(marking.size);
  const Ruler ruler{0, marking.spots[0], marking.spots[1], length, unit};
  check_measuring({.ruler = ruler});
  return [marking, ruler](Measuring& measuring, const MeasureScope& scope) {
    const auto [width, height] = scope.picture;
    for (const auto& [x, y] : marking.spots) {
      if (x >= 0 && y >= 0 && x <= width && y <= height) continue;
      throw InputError(fmt::format("{},{} is outside the picture, which is {}x{}", x, y, width, height));
    }
    measuring.scale.reset();
    measuring.plane.reset();
    measuring.ruler.emplace(ruler).frame = marking.frame_in(scope);
  };
}

MeasureChange parse_plane(std::string_view text) {
  const Marking marking = read_marking(text, 4, true, "four corners and a size, X1,Y1,X2,Y2,X3,Y3,X4,Y4=WxHm");
  const auto [width, height, unit] = parse_sides(marking.size);
  const std::vector<Spot>& spots = marking.spots;
  const KnownPlane plane{0, in_order({spots[0], spots[1], spots[2], spots[3]}), width, height, unit};
  check_measuring({.plane = plane});
  return [marking, plane](Measuring& measuring, const MeasureScope& scope) {
    measuring.scale.reset();
    measuring.ruler.reset();
    measuring.plane.emplace(plane).frame = marking.frame_in(scope);
  };
}

MeasureChange parse_origin(std::string_view text) {
  return [marking = read_marking(text, 1, false, "X,Y")](Measuring& measuring, const MeasureScope& scope) {
    measuring.origin = {marking.frame_in(scope), marking.spots[0]};
  };
}

MeasureChange parse_relation(std::string_view text) {
  return [list = std::string(text)](Measuring& measuring, const MeasureScope& scope) {
    Relation relation;
    for (const std::string_view word : split(list, ",")) {
      relation.targets.push_back(target_called(trimmed(word), scope.targets));
    }
    add_once(measuring.relations, relation);
  };
}

MeasureChange parse_fit(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  const std::vector<std::string_view> after = split(text.substr(equals + 1), "@");
  const std::vector<std::string_view> ends = split(after.size() == 2 ? after[1] : "-", "-");
  if (equals == std::string_view::npos || after.size() > 2 || ends.size() != 2) {
    throw InputError(fmt::format("'{}' is not [TARGET:]QUANTITY=MODEL[@FROM-TO], such as y=parabola@10-40", text));
  }
  const std::size_t colon = text.rfind(':', equals);
  const std::string target(colon == std::string_view::npos ? "" : trimmed(text.substr(0, colon)));
  const FitRequest fit{
      {}, parse_quantity(text.substr(colon + 1, equals - colon - 1)), word_among<FitModel>(after[0], fit_model_names)};
  const Position from = ends[0].empty() ? Position{} : parse_position(ends[0]);
  const std::optional<Position> to = ends[1].empty() ? std::nullopt : std::optional(parse_position(ends[1]));
  return [=](Measuring& measuring, const MeasureScope& scope) {
    FitRequest placed = fit;
    if (!target.empty()) placed.target = target_called(target, scope.targets);
    placed.first = scope.frame_of(from);
    if (to) placed.last = scope.frame_of(*to) - (to->is_time ? 1 : 0);
    add_once(measuring.fits, placed);
  };
}

Quantity parse_quantity(std::string_view text) { return word_among<Quantity>(text, quantity_names); }

double parse_amount(std::string_view text, std::string_view words) {
  std::string_view digits = trimmed(text);
  for (const std::string_view spelling : split(words, " ")) {
    if (digits.ends_with(spelling)) digits.remove_suffix(spelling.size());
  }
  if (const std::optional<double> value = typed_number(digits)) return *value;
  throw InputError(fmt::format("'{}' is not a number", text));
}

std::optional<double> parse_amount_or_auto(std::string_view text, std::string_view word) {
  if (trimmed(text).empty() || trimmed(text) == "auto") return std::nullopt;
  return parse_amount(text, word);
}

}  // namespace saccade
