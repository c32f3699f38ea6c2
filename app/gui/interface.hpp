#pragma once

#include "gui/ui.hpp"

namespace saccade::gui {

/// All the panels and dialogs. It needs a Dear ImGui context, but no window and no OpenGL.
class Interface {
 public:
  /// Later sources are opened with the settings and options of `first`.
  explicit Interface(const workbench::Open& first);

  struct Result {
    std::vector<workbench::Request> requests;
    Layers layers;
  };

  /// Call between ImGui::NewFrame and ImGui::Render. `settled` says that the snapshot reflects every request so far.
  [[nodiscard]] Result frame(const std::shared_ptr<const Snapshot>& snapshot, bool settled, const Input& input,
                             const DisplayFacts& display);

  /// Whether the screen changes with time alone.
  [[nodiscard]] bool animating() const;

  /// Dear ImGui takes some frames to give a text field the keyboard; what is typed should wait for that.
  [[nodiscard]] bool passing_keyboard() const { return frames_to_focus_ > 0; }

  [[nodiscard]] UiState& state() { return state_; }

 private:
  void follow_source(Ui& ui);
  void send_changed_settings(Ui& ui);

  UiState state_;
  std::uint64_t opened_ = 0;
  int frames_to_focus_ = 0;
  std::optional<workbench::Inspect> sent_views_;
  std::optional<workbench::SetPlayback> sent_playback_;
};

/// In place of an Interface's frame, while there is no workbench yet.
void waiting_frame(std::string_view words);

/// For the title bar.
[[nodiscard]] std::string window_title(const Snapshot& snapshot);

}  // namespace saccade::gui
