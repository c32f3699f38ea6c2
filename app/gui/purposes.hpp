#pragma once

#include "gui/painting.hpp"
#include "gui/ui.hpp"

// What the start screen offers to do. Each is only a way into the same tools.
namespace saccade::gui {

struct PurposeEntry {
  const char* title;
  const char* summary;
  Icon icon;
};

/// In the order of Purpose.
inline constexpr auto purposes = std::to_array<PurposeEntry>({
    {"Follow something", "Draw a box round it, and Saccade keeps the box on it.", Icon::target},
    {"Hide faces", "Saccade finds the faces and blurs them. You check, and can leave any visible.", Icon::shut_eye},
    {"Replace a screen", "Click its four corners, and your own image or video rides on it.", Icon::quad},
    {"Measure motion", "Mark what moves and a known length, and get its path and its speed.", Icon::marker},
    {"Replay a test clip", "Track an annotated clip, or open the results of saccade eval, against the ground truth.",
     Icon::film},
});

/// Sets up the tool, the tab and the style on a source that has just been opened. A project keeps its style.
void begin_purpose(Ui& ui);

/// Turns to the next tab when its time has come.
void pursue_purpose(Ui& ui);

/// What finding is doing, or what to do after it.
[[nodiscard]] std::string finding_hint(const Ui& ui);

/// The next step, where it is not the usual one.
[[nodiscard]] std::string purpose_hint(const Ui& ui);

}  // namespace saccade::gui
