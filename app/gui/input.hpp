#pragma once

#include <string>
#include <vector>

#include "gui/geometry.hpp"

namespace saccade::gui {

/// Keys that print are their character in the person's layout, in upper case.
namespace key {
enum Code : int { escape = 256, enter, tab, left, right, up, down, home, end, erase, f1, f2, f11 };
}

struct Chord {
  int key = 0;
  bool ctrl = false;
  bool shift = false;

  [[nodiscard]] bool is_digit() const { return key >= '0' && key <= '9'; }

  friend bool operator==(const Chord&, const Chord&) = default;
};

/// What happened since the last frame, beside what Dear ImGui knows.
struct Input {
  Point pointer;  ///< Unlike Dear ImGui's, not rounded to whole points.
  std::vector<Chord> chords;
  std::vector<std::string> dropped_files;
  bool close_requested = false;

  [[nodiscard]] bool pressed(int code) const { return std::ranges::find(chords, Chord{code}) != chords.end(); }
};

}  // namespace saccade::gui
