#pragma once

#include "gui/ui.hpp"

// Each draws itself into `area`. Those before start_screen need an open source.
namespace saccade::gui {

void top_bar(Ui& ui, const Rect& area);
void status_bar(Ui& ui, const Rect& area);
void side_panel(Ui& ui, const Rect& area);
void viewport(Ui& ui, const Rect& area);
void plot_panel(Ui& ui, Rect area);
void transport(Ui& ui, const Rect& area);
void timeline(Ui& ui, Rect area);
[[nodiscard]] float timeline_height(const Ui& ui);

/// These cut what they show off the top of `space`.
void review_tab(Ui& ui, Rect& space);
void measure_tab(Ui& ui, Rect& space);

void start_screen(Ui& ui, const Rect& area);
void waiting_screen(const Rect& area, std::string_view words);
void toasts(Ui& ui, const Rect& area);

/// Cuts a strip off the top of `area` for each thing that awaits an answer.
void banners(Ui& ui, Rect& area);

/// The project's or the source's name, without its folder.
[[nodiscard]] std::string short_name(const Snapshot& snapshot);

}  // namespace saccade::gui
