#pragma once

#include "measure/measurements.hpp"

// Measurements as text, for programs and for people.
namespace saccade::measure {

/// Such as "m/s²". Empty for a pure number.
[[nodiscard]] std::string unit_text(Quantity quantity, const std::string& length_unit);

/// Such as "acceleration -9.81 ± 0.02 m/s²".
[[nodiscard]] std::string parameter_text(const Parameter& parameter, Quantity quantity, const std::string& length_unit);

/// Such as "ball: parabola of y on frames 3-40".
[[nodiscard]] std::string fit_title(const Fit& fit, const Measurements& measurements);

/// The same, with every parameter.
[[nodiscard]] std::string fit_text(const Fit& fit, const Measurements& measurements);

/// A target's totals, or the range of a relation.
[[nodiscard]] std::string summary_text(const Series& series, const std::string& length_unit);

[[nodiscard]] std::string measures_csv(const Measurements& measurements);
[[nodiscard]] std::string summary_csv(const Measurements& measurements);

}  // namespace saccade::measure
