#include "gui/theme.hpp"

namespace saccade::gui {
namespace {

void set_colours(ImGuiStyle& style) {
  const auto set = [&](ImU32 value, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(value);
  };
  set(colour::text, {ImGuiCol_Text});
  set(colour::faint, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  set(colour::panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  set(colour::well, {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
  set(colour::raised, {ImGuiCol_Button, ImGuiCol_Header});
  set(colour::hovered, {ImGuiCol_Border, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_HeaderHovered,
                        ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrab});
  set(colour::faded(colour::accent, 0.35F), {ImGuiCol_TextSelectedBg});
  set(colour::faded(colour::stage, 0.7F), {ImGuiCol_ModalWindowDimBg});
  set(0, {ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg});
}

}  // namespace

void apply_theme() {
  ImGui::GetIO().IniFilename = nullptr;
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {10, 8};
  style.FramePadding = {10, 7};
  style.ItemSpacing = {0, 0};
  style.WindowRounding = style.PopupRounding = 8;
  style.FrameRounding = 6;
  style.ScrollbarSize = 10;
  set_colours(style);
}

}  // namespace saccade::gui
