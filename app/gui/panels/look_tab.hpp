#pragma once

#include "gui/ui.hpp"

namespace saccade::gui {

/// The controls of the document's look. The viewport shows that look while they are open.
void look_tab(Ui& ui, Rect& space);

/// The document's look in this style. One that newly moves the picture goes by the selected target.
[[nodiscard]] VideoLook look_in_style(const Ui& ui, RecordStyle style);

/// Gives the image to one target's effect, or else to the video's.
void pin_image(Ui& ui, std::optional<TargetId> target, const std::filesystem::path& image);

}  // namespace saccade::gui
