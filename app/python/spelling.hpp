#pragma once

#include <nanobind/nanobind.h>

#include <algorithm>

#include "core/message.hpp"

namespace saccade::python {

namespace nb = nanobind;

/// A message as Python's callers know its options: as keyword arguments.
[[nodiscard]] inline std::string spelled(const Message& message) {
  std::string line;
  for (const Message::Part& part : message.parts()) {
    if (const auto* option = std::get_if<Option>(&part)) {
      std::string name = option->flag.substr(std::min(option->flag.find_first_not_of('-'), option->flag.size()));
      std::ranges::replace(name, '-', '_');
      line += name;
      if (name == "import" || name == "except" || name == "continue") line += '_';
      if (!option->value.empty()) line += "='" + option->value + "'";
    } else if (const auto* fetch = std::get_if<ModelFetch>(&part)) {
      std::string arguments = fetch->folder.empty() ? "" : "'" + fetch->folder + "'";
      if (!fetch->name.empty()) arguments += (arguments.empty() ? "name='" : ", name='") + fetch->name + "'";
      line += "saccade.fetch_model(" + arguments + ")";
    } else if (const auto* words = std::get_if<std::string>(&part)) {
      line += *words;
    }
  }
  return line;
}

/// As Python's string. A message may quote a file's name, which need not be UTF-8.
[[nodiscard]] inline nb::object decoded(const std::string& text) {
  return nb::steal(PyUnicode_DecodeFSDefault(text.c_str()));
}

[[nodiscard]] inline nb::list decoded(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(decoded(text));
  return list;
}

}  // namespace saccade::python
