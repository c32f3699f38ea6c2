#pragma once

#include <array>
#include <memory>

#include "media/recording/painter.hpp"

// The styles of recordings. The command line and the window offer what this table holds.
namespace saccade {

enum class RecordStyle : std::uint8_t { boxes, clean, blur, pixelate, follow };

using MakePainter = std::unique_ptr<Painter>(const SourceInfo&);

/// Draws boxes with names, confidence and trails. A box shows its target's state as in the window.
MakePainter make_box_painter;

/// These hide each box with a margin. While a target is uncertain or lost, they hide both the best guess and the last
/// sure place, with a wider margin.
MakePainter make_blur_painter, make_pixelate_painter;

struct RecordStyleEntry {
  const char* name;  ///< For --style.
  const char* title;
  const char* summary;
  MakePainter* painter;  ///< Null if the picture stays as it is.
  bool hides;            ///< Whether a missed target matters, so that the frames to check are listed.
};

/// In the order of RecordStyle.
inline constexpr auto record_styles = std::to_array<RecordStyleEntry>({
    {"boxes", "Boxes", "Names, confidence and trails", make_box_painter, false},
    {"clean", "Clean", "The picture alone", nullptr, false},
    {"blur", "Blur", "Hides the targets, even while they are lost", make_blur_painter, true},
    {"pixelate", "Pixelate", "Likewise, in coarse blocks", make_pixelate_painter, true},
    {"follow", "Follow", "A smooth crop round the selected target", nullptr, false},
});

[[nodiscard]] inline const RecordStyleEntry& entry_of(RecordStyle style) {
  return record_styles.at(static_cast<std::size_t>(style));
}

}  // namespace saccade
