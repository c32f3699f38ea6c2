#include "gui/theme.hpp"

#include <fontconfig/fontconfig.h>

#include <memory>

#include "common/file_names.hpp"

namespace saccade::gui {
namespace {

struct Face {
  const char* pattern;
  float size;
};

constexpr std::array<Face, 4> faces{{{"Inter,sans-serif:medium", 16},
                                     {"Inter,sans-serif:semibold", 16},
                                     {"Inter,sans-serif:medium", 14},
                                     {"Inter,sans-serif:semibold", 36}}};

/// Latin, Greek, Cyrillic, punctuation and arrows.
constexpr std::array<ImWchar, 11> text_glyphs{0x20,   0x17F,  0x370,  0x4FF,  0x2010, 0x203A,
                                              0x2190, 0x2193, 0x2212, 0x2212, 0};
constexpr std::array<ImWchar, 3> title_glyphs{0x20, 0x7E, 0};

/// Empty if the best match is not a file that Dear ImGui can read.
std::string font_file(FcConfig* config, const char* name) {
  using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
  const Pattern wanted(FcNameParse(reinterpret_cast<const FcChar8*>(name)), FcPatternDestroy);
  if (!config || !wanted) return {};
  FcConfigSubstitute(config, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result = FcResultNoMatch;
  const Pattern match(FcFontMatch(config, wanted.get(), &result), FcPatternDestroy);
  FcChar8* file = nullptr;
  if (!match || FcPatternGetString(match.get(), FC_FILE, 0, &file) != FcResultMatch) return {};
  const std::string path = reinterpret_cast<const char*>(file);
  const std::string extension = extension_of(path);
  return (extension == ".ttf" || extension == ".otf") && std::filesystem::exists(path) ? path : "";
}

void load_fonts(float pixels_per_point) {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 19200
  pixels_per_point = 1;  // It rasterises for the framebuffer's scale by itself.
#else
  io.FontGlobalScale = 1 / pixels_per_point;
#endif
  io.Fonts->Clear();
  const std::unique_ptr<FcConfig, decltype(&FcConfigDestroy)> system(FcInitLoadConfigAndFonts(), FcConfigDestroy);
  for (const Face& face : faces) {
    ImFontConfig config;
    config.SizePixels = face.size * pixels_per_point;
    config.OversampleH = 2;
    const std::string file = font_file(system.get(), face.pattern);
    const ImWchar* glyphs = &face == &faces.back() ? title_glyphs.data() : text_glyphs.data();
    if (file.empty() || !io.Fonts->AddFontFromFileTTF(file.c_str(), config.SizePixels, &config, glyphs)) {
      io.Fonts->AddFontDefault(&config);
    }
  }
}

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

ImFont* font_of(Font font) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]; }

float size_of(Font font) { return faces.at(static_cast<std::size_t>(font)).size; }

void apply_theme(float pixels_per_point) {
  ImGui::GetIO().IniFilename = nullptr;
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {10, 8};
  style.FramePadding = {10, 7};
  style.ItemSpacing = {0, 0};
  style.WindowRounding = style.PopupRounding = 8;
  style.FrameRounding = 6;
  style.ScrollbarSize = 10;
  set_colours(style);
  load_fonts(pixels_per_point);
}

}  // namespace saccade::gui
