#include "run/detectors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <saccade/errors.hpp>

#include "io/text.hpp"

namespace saccade {
namespace {

/// Other words for classes: those of PASCAL VOC and of Darknet's list, and everyday ones.
constexpr auto class_synonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"people", "person"},
    {"pedestrian", "person"},
    {"aeroplane", "airplane"},
    {"motorbike", "motorcycle"},
    {"lorry", "truck"},
    {"sofa", "couch"},
    {"tvmonitor", "tv"},
});

/// In lower case, and without what may stand between words.
std::string class_key(std::string_view name) {
  std::string key;
  for (const unsigned char letter : name) {
    if (letter != ' ' && letter != '_' && letter != '-') key += static_cast<char>(std::tolower(letter));
  }
  return key;
}

std::string_view class_called(std::string_view typed) {
  const std::string key = class_key(typed);
  const auto is = [&](const std::string& word) { return key == word || key == word + "s" || key == word + "es"; };
  for (const std::string_view name : detectable_classes()) {
    if (is(class_key(name))) return name;
  }
  for (const auto& [word, name] : class_synonyms) {
    if (is(std::string(word))) return name;
  }
  throw InputError(
      fmt::format("no model finds '{}'; the classes are {}", printable(typed), fmt::join(detectable_classes(), ", ")));
}

}  // namespace

std::vector<std::string> parse_classes(std::string_view list) {
  std::vector<std::string> classes;
  for (const std::string_view field : split(list, ",\n")) {
    if (trimmed(field).empty()) continue;
    const std::string_view name = class_called(trimmed(field));
    if (std::ranges::count(classes, name) == 0) classes.emplace_back(name);
  }
  if (classes.empty()) throw InputError("no class is named; give one such as face, or several such as car,truck");
  return classes;
}

}  // namespace saccade
