#pragma once

#include "gui/ui.hpp"

namespace saccade::gui {

/// Draws the open dialog, if there is one, over everything else.
void dialog(Ui& ui);

/// Opens the file dialog. `suggestion` is for a file to write.
void ask_for_file(Ui& ui, FilePurpose purpose, const std::filesystem::path& suggestion = {});

/// A path that does not exist yet, named after the source, beside it if that folder can be written.
[[nodiscard]] std::filesystem::path unused_path(const Ui& ui, const std::string& suffix, const std::string& extension);

/// The same for a recording, in a container that suits the styling.
[[nodiscard]] std::filesystem::path unused_video_path(const Ui& ui, const Styling& styling);

/// With the document's styling, and no path.
[[nodiscard]] RecordOptions record_options(const Ui& ui);

/// The frame of a dialog, while it exists. Esc and the corner's button close it.
class Modal {
 public:
  Modal(Ui& ui, const std::string& title, Point size);
  ~Modal();
  Modal(const Modal&) = delete;
  Modal& operator=(const Modal&) = delete;

  /// A row of buttons at the bottom: Cancel, and the one that Enter also presses. True if that one was pressed.
  bool confirm(const std::string& label, bool enabled = true);

  /// Closes this dialog once it is drawn, and opens `next`.
  void close(Dialog next = {}) { next_ = std::move(next); }

  Rect space;
  Rect buttons;  ///< What confirm() has left of its row.
  bool is_new;   ///< This is the first frame in which a field can take the keyboard.

 private:
  Ui& ui_;
  std::optional<Dialog> next_;
};

void draw_dialog(Ui& ui, FindDialog& dialog);
void draw_dialog(Ui& ui, FileDialog& dialog);
void draw_dialog(Ui& ui, ExportDialog& dialog);

/// The state of a file dialog that has yet to be shown.
[[nodiscard]] FileDialog file_dialog(const Ui& ui, FilePurpose purpose, const std::filesystem::path& suggestion);

}  // namespace saccade::gui
