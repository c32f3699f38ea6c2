#include "gui/pairing.hpp"

#include <fmt/format.h>

namespace saccade::gui {

void begin_merge(Ui& ui) { ui.state.source.pairing = {*ui.state.source.selected, std::nullopt}; }
void begin_swap(Ui& ui) { ui.state.source.pairing = {*ui.state.source.selected, ui.now.frame()}; }

void complete_pairing(Ui& ui) {
  SourceState& state = ui.state.source;
  if (!state.pairing || (state.selected == state.pairing->target && ui.selected())) return;
  const auto [target, swap_frame] = *std::exchange(state.pairing, std::nullopt);
  if (!ui.selected() || !ui.now.document.find(target)) return;
  const TargetId other = *std::exchange(state.selected, target);
  state.drag.reset();  // The press that chose it must not move it too.
  ui.edit(swap_frame ? project::Command(project::Swap{target, *swap_frame, other}) : project::Merge{target, other});
}

std::string pairing_hint(const Ui& ui) {
  const std::optional<Pairing>& pairing = ui.state.source.pairing;
  const project::Target* target = pairing ? ui.now.document.find(pairing->target) : nullptr;
  if (!target) return "";
  const std::string name = label_of(pairing->target, *target);
  return pairing->swap_frame
             ? fmt::format("Click the target to swap with {} from frame {} on; Esc cancels", name, *pairing->swap_frame)
             : fmt::format("Click the target that is also {}, in the picture or the list; Esc cancels", name);
}

}  // namespace saccade::gui
