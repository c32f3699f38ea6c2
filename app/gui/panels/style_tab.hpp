#pragma once

#include "gui/ui.hpp"

namespace saccade::gui {

/// The controls of the document's styling. The viewport shows that styling while they are open.
void style_tab(Ui& ui, Rect& space);

/// The document's styling in this style. One that newly moves the picture goes by the selected target.
[[nodiscard]] Styling styling_in(const Ui& ui, RecordStyle style);

/// Gives the image to one target's effect, or else to the video's.
void pin_image(Ui& ui, std::optional<TargetId> target, const std::filesystem::path& image);

}  // namespace saccade::gui
