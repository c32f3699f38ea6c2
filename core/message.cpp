#include "core/message.hpp"

#include <utility>

namespace saccade {

void Message::add_part(Part part) { parts_.push_back(std::move(part)); }

std::string Message::text() const {
  std::string line;
  for (const Part& part : parts_) {
    if (const auto* option = std::get_if<Option>(&part)) {
      line += option->value.empty() ? option->flag : option->flag + " " + option->value;
    } else if (const auto* fetch = std::get_if<ModelFetch>(&part)) {
      line += fetch->name.empty() ? "'saccade model fetch'" : "'saccade model fetch " + fetch->name + "'";
      if (!fetch->folder.empty()) line += " with the same --model";
    } else if (std::holds_alternative<SeeHelp>(part)) {
      line += " (see --help)";
    } else {
      line += std::get<std::string>(part);
    }
  }
  return line;
}

Message message_of(const std::exception& error) {
  const auto* structured = dynamic_cast<const HasMessage*>(&error);
  return structured != nullptr ? structured->message : Message(error.what());
}

}  // namespace saccade
