#include "io/text_file.hpp"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <cstring>
#include <fstream>
#include <optional>
#include <saccade/errors.hpp>

namespace saccade {
namespace {

/// Text in a wide encoding, as ICU's detector names it. Other bytes stay as they are: the files that we read are UTF-8
/// by their formats, and a guess at a narrow encoding could change a name unnoticed.
std::optional<std::string> from_wide_text(std::string_view bytes) {
  constexpr std::size_t sample = 64;
  constexpr int unsure = 10;  // What the detector gives to any text.
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int>(std::min(bytes.size(), sample)), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  if (match == nullptr || ucsdet_getConfidence(match, &status) <= unsure) return std::nullopt;
  const std::string encoding = ucsdet_getName(match, &status);
  if (!encoding.starts_with("UTF-16")) return std::nullopt;

  const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  const icu::UnicodeString letters(bytes.data(), static_cast<int>(bytes.size()), converter.getAlias(), status);
  if (U_FAILURE(status) != 0) throw InputError("it is neither UTF-8 nor UTF-16 text");
  std::string text;
  return letters.toUTF8String(text);
}

}  // namespace

std::string normalised_text(std::string_view bytes) {
  const std::optional<std::string> decoded = from_wide_text(bytes);
  if (decoded) bytes = *decoded;
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t end = bytes.find('\r'); end != std::string_view::npos; end = bytes.find('\r')) {
    text.append(bytes.substr(0, end)) += '\n';
    bytes.remove_prefix(end + (bytes.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  text += bytes;
  return text;
}

std::string read_text_file(const std::filesystem::path& path, int max_mebibytes) {
  try {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw InputError(error.message());
    if (size > std::uintmax_t{1024} * 1024 * max_mebibytes) {
      throw InputError(fmt::format("it is over the limit of {} MiB", max_mebibytes));
    }
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
      throw InputError(std::strerror(errno));
    }
    return normalised_text(bytes);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
}

}  // namespace saccade
