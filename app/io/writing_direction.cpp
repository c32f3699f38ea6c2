#include "io/writing_direction.hpp"

#include <unicode/ubidi.h>
#include <unicode/unistr.h>
#include <unicode/ushape.h>

#include <cstdint>

namespace saccade {

std::string in_drawing_order(const std::string& line) {
  const icu::UnicodeString typed = icu::UnicodeString::fromUTF8(line);
  const std::int32_t room = typed.length();  // Neither step makes the text longer.
  UErrorCode status = U_ZERO_ERROR;
  std::u16string joined(room, 0), drawn(room, 0);
  joined.resize(u_shapeArabic(typed.getBuffer(), room, joined.data(), room, U_SHAPE_LETTERS_SHAPE, &status));
  const icu::LocalUBiDiPointer order(ubidi_open());
  ubidi_setPara(order.getAlias(), joined.data(), static_cast<std::int32_t>(joined.size()), UBIDI_DEFAULT_LTR, nullptr,
                &status);
  const std::int32_t length = ubidi_writeReordered(order.getAlias(), drawn.data(), room,
                                                   UBIDI_DO_MIRRORING | UBIDI_REMOVE_BIDI_CONTROLS, &status);
  std::string result;
  return U_FAILURE(status) != 0 ? line : icu::UnicodeString(drawn.data(), length).toUTF8String(result);
}

}  // namespace saccade
