#include "io/accents.hpp"

#include <unicode/normalizer2.h>

namespace saccade {

std::array<std::string, 2> accent_spellings(const std::string& text) {
  UErrorCode status = U_ZERO_ERROR;
  const auto spelled = [&](const icu::Normalizer2* form) {
    std::string result;
    if (form == nullptr) return text;
    return form->normalize(icu::UnicodeString::fromUTF8(text), status).toUTF8String(result);
  };
  return {spelled(icu::Normalizer2::getNFCInstance(status)), spelled(icu::Normalizer2::getNFDInstance(status))};
}

}  // namespace saccade
