#include "gui/fonts.hpp"

#include <fontconfig/fontconfig.h>

// Not every build of Dear ImGui has FreeType, and the later ones choose by themselves.
#if IMGUI_VERSION_NUM < 19200 && __has_include(<imgui_freetype.h>)
#define SACCADE_CHOOSES_FREETYPE
#include <imgui_freetype.h>
#endif

#include <array>
#include <limits>
#include <memory>

#include "media/fontconfig.hpp"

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

/// Latin, Greek, Cyrillic, punctuation and arrows, as pairs of first and last.
constexpr std::array<ImWchar, 11> text_glyphs{0x20,   0x17F,  0x370,  0x4FF,  0x2010, 0x203A,
                                              0x2190, 0x2193, 0x2212, 0x2212, 0};
constexpr std::array<ImWchar, 3> title_glyphs{0x20, 0x7E, 0};

/// More would overflow the atlas at the largest scale.
constexpr std::size_t most_other_glyphs = 1000;

bool is_text_glyph(FcChar32 character) {
  for (std::size_t i = 0; text_glyphs.at(i) != 0; i += 2) {
    if (character <= text_glyphs.at(i + 1)) return i == 0 || character >= text_glyphs.at(i);
  }
  return false;
}

/// The best font of plain outlines that has `character`, if there is one.
std::string font_file(FcConfig* config, const char* name, FcChar32 character = 'a') {
  using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
  const Pattern wanted(FcNameParse(reinterpret_cast<const FcChar8*>(name)), FcPatternDestroy);
  const std::unique_ptr<FcCharSet, decltype(&FcCharSetDestroy)> needed(FcCharSetCreate(), FcCharSetDestroy);
  if (!config || !wanted || !needed) return {};
  FcCharSetAddChar(needed.get(), character);
  FcPatternAddCharSet(wanted.get(), FC_CHARSET, needed.get());
  FcPatternAddBool(wanted.get(), FC_OUTLINE, FcTrue);
  FcPatternAddBool(wanted.get(), FC_COLOR, FcFalse);
  FcConfigSubstitute(config, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result = FcResultNoMatch;
  const Pattern match(FcFontMatch(config, wanted.get(), &result), FcPatternDestroy);
  FcCharSet* present = nullptr;
  if (!match || FcPatternGetCharSet(match.get(), FC_CHARSET, 0, &present) != FcResultMatch) return {};
  if (FcCharSetHasChar(present, character) == FcFalse) return {};
  FcChar8* file = nullptr;
  if (FcPatternGetString(match.get(), FC_FILE, 0, &file) != FcResultMatch) return {};
  return reinterpret_cast<const char*>(file);
}

/// False if the atlas cannot be used. With no `system`, it holds Dear ImGui's own font.
bool fill_atlas(FcConfig* system, float pixels_per_point, const std::map<std::string, std::vector<ImWchar>>& others) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
#ifdef SACCADE_CHOOSES_FREETYPE
  atlas.FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  atlas.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
#endif
  for (const Face& face : faces) {
    ImFontConfig config;
    config.SizePixels = face.size * pixels_per_point;
    const bool is_title = &face == &faces.back();
    const std::string file = font_file(system, face.pattern);
    const ImWchar* glyphs = is_title ? title_glyphs.data() : text_glyphs.data();
    if (file.empty() || !atlas.AddFontFromFileTTF(file.c_str(), config.SizePixels, &config, glyphs)) {
      atlas.AddFontDefault(&config);
    }
    if (is_title) continue;
    config.MergeMode = true;
    for (const auto& [other, ranges] : others) {
      atlas.AddFontFromFileTTF(other.c_str(), config.SizePixels, &config, ranges.data());
    }
  }
#if IMGUI_VERSION_NUM < 19200
  constexpr int tallest_texture = 8192;
  return atlas.Build() && atlas.TexHeight <= tallest_texture;
#else
  return true;  // It rasterises each glyph on first use.
#endif
}

}  // namespace

ImFont* font_of(Font font) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]; }

float size_of(Font font) { return faces.at(static_cast<std::size_t>(font)).size; }

void Fonts::meet(std::string_view text) {
  Fonts& fonts = *static_cast<Fonts*>(ImGui::GetIO().UserData);
  while (!text.empty() && fonts.met_.size() < most_other_glyphs) {
    FcChar32 character = 0;
    const int bytes =
        FcUtf8ToUcs4(reinterpret_cast<const FcChar8*>(text.data()), &character, static_cast<int>(text.size()));
    text.remove_prefix(std::max(bytes, 1));
    if (is_text_glyph(character) || character > std::numeric_limits<ImWchar>::max()) continue;
    fonts.met_more_ |= fonts.met_.insert(static_cast<ImWchar>(character)).second;
  }
}

void Fonts::load(float pixels_per_point) {
  scale_ = pixels_per_point;
  met_more_ = false;
#if IMGUI_VERSION_NUM >= 19200
  pixels_per_point = 1;  // It rasterises for the framebuffer's scale by itself.
#else
  ImGui::GetIO().FontGlobalScale = 1 / pixels_per_point;
#endif
  start_fontconfig();
  const std::unique_ptr<FcConfig, decltype(&FcConfigDestroy)> system(FcConfigReference(nullptr), FcConfigDestroy);
  ranges_by_file_.clear();
  for (const ImWchar character : met_) {
    std::vector<ImWchar>& ranges = ranges_by_file_[font_file(system.get(), faces.front().pattern, character)];
    ranges.insert(ranges.end(), {character, character});
  }
  ranges_by_file_.erase("");
  for (auto& [file, ranges] : ranges_by_file_) ranges.push_back(0);

  // A font that cannot be read, or too large an atlas, costs the other scripts first and then the system's fonts.
  if (fill_atlas(system.get(), pixels_per_point, ranges_by_file_)) return;
  if (!fill_atlas(system.get(), pixels_per_point, {})) fill_atlas(nullptr, pixels_per_point, {});
}

}  // namespace saccade::gui
