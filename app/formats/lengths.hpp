#pragma once

#include <optional>
#include <string>
#include <string_view>

// Lengths as people type them. Each parser throws InputError.
namespace saccade {

struct Length {
  double value = 0;  ///< Above 0.
  std::string unit;  ///< In its usual short spelling, which is ASCII.
};

/// "2.5m", "250 cm", "2,5 metres", "40µm", "6'2\"" or "5 ft 11 in".
[[nodiscard]] Length parse_length(std::string_view text);

struct Sides {
  double width = 0;
  double height = 0;
  std::string unit;
};

/// "23.77x10.97m" or "1 m x 50 cm". The result has the second unit.
[[nodiscard]] Sides parse_sides(std::string_view text);

/// A finite number with a decimal point or comma. Empty if it is none; throws if its comma may as well part thousands.
[[nodiscard]] std::optional<double> typed_number(std::string_view text);

}  // namespace saccade
