#include "media/source.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace saccade {
namespace {

constexpr std::string_view mask = "***";

/// Masks "user:PASSWORD@" in the URL whose authority starts at `start`. People leave '@' and '/' in passwords
/// unescaped, so the last '@' before a blank counts.
void mask_user_info(std::string& text, std::size_t start) {
  const std::string_view url = std::string_view(text).substr(start, text.find(' ', start) - start);
  const std::size_t colon = url.find(':');
  const std::size_t at = url.rfind('@');
  if (at != std::string_view::npos && colon < at) text.replace(start + colon + 1, at - colon - 1, mask);
}

/// Many network cameras take the password as a parameter instead.
void mask_parameters(std::string& text, std::size_t start) {
  constexpr std::array<std::string_view, 7> keys{
      "password=", "passwd=", "passphrase=", "pass=", "pwd=", "token=", "key="};
  const auto same_letter = [](unsigned char letter, char lower) { return std::tolower(letter) == lower; };
  for (std::size_t at = start; at < text.size() && text[at] != ' '; ++at) {
    for (const std::string_view key : keys) {
      if (!std::ranges::equal(std::string_view(text).substr(at, key.size()), key, same_letter)) continue;
      const std::size_t value = at + key.size();
      text.replace(value, text.find_first_of("& ", value) - value, mask);
    }
  }
}

}  // namespace

std::int64_t Source::frame_at(double time_s) {
  return std::llround(std::ceil((time_s - time_tolerance_s) * info().fps));
}

std::string without_password(std::string text) {
  constexpr std::string_view marker = "://";
  for (std::size_t at = text.find(marker); at != std::string::npos; at = text.find(marker, at + 1)) {
    mask_user_info(text, at + marker.size());
    mask_parameters(text, at + marker.size());
  }
  return text;
}

}  // namespace saccade
