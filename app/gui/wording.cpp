#include "gui/wording.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>

#include "fovea/published_models.hpp"

namespace saccade::gui {

std::string in_window_words(std::string message) {
  constexpr auto controls = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"give --fps", "to measure by the real one, set “Filmed at” in the Measure tab"},
      {"--invert hides", "“Swap targets and background” hides"},
      {"(--at-foot)", "with “At the foot of each box”"},
      {"say that it moves (--moving-camera)", "turn on “The camera moves”"},
      {"try another --camera-size", "try another of its Modes"},
      {"'saccade model fetch' with the same --model", "a button in the Correct tab"},
      {"'saccade model fetch'", "a button in the Correct tab"},
      {"the fovea's model", "the model for outlines"},
  });
  for (const PublishedModel* model : {&faces_model, &objects_model}) {
    const std::size_t at = message.find(fmt::format("'saccade model fetch {}'", model->name));
    if (at == std::string::npos) continue;
    const bool is_damaged = message.ends_with("replaces it");
    return message.substr(0, at) + (is_damaged ? "delete that file, and Find downloads it again" : "Find downloads it");
  }
  for (const auto& [flag, control] : controls) {
    if (const std::size_t at = message.find(flag); at != std::string::npos) message.replace(at, flag.size(), control);
  }
  return message;
}

}  // namespace saccade::gui
