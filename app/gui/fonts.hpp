#pragma once

#include <imgui.h>

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace saccade::gui {

/// In the order in which they are loaded.
enum class Font : std::uint8_t { body, strong, small, title };

[[nodiscard]] ImFont* font_of(Font font);

/// In points.
[[nodiscard]] float size_of(Font font);

/// The fonts of the current Dear ImGui context: Inter, or else the system's sans-serif, or else Dear ImGui's own.
/// Characters beyond the European ones are taken from the system's other fonts once a text has used them.
class Fonts {
 public:
  /// Takes over the context's user data.
  Fonts() { ImGui::GetIO().UserData = this; }
  Fonts(const Fonts&) = delete;
  Fonts& operator=(const Fonts&) = delete;

  /// Notes the characters of a text that is shown.
  static void meet(std::string_view text);

  [[nodiscard]] bool is_loaded(float pixels_per_point) const { return pixels_per_point == scale_ && !met_more_; }

  /// Call it between frames. It replaces the atlas, sharp for this scale.
  void load(float pixels_per_point);

 private:
  float scale_ = 0;
  std::set<ImWchar> met_;
  bool met_more_ = false;
  std::map<std::string, std::vector<ImWchar>> ranges_by_file_;  ///< The atlas points into these.
};

}  // namespace saccade::gui
