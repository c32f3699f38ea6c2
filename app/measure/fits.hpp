#pragma once

#include <span>

#include "document/measuring.hpp"

namespace saccade::measure {

struct Parameter {
  std::string_view name;
  double value = 0;
  double error = 0;  ///< Its standard error.
  /// Its unit is the quantity's to this power, times the second to that.
  int quantity_power = 1;
  int second_power = 0;
};

struct Curve {
  FitModel model = FitModel::line;
  double start_s = 0;  ///< From which its time counts.
  double end_s = 0;
  std::vector<Parameter> parameters;  ///< The most telling one first.
  double scatter = 0;                 ///< The root mean square of what it misses by.

  [[nodiscard]] double at(double time_s) const;
};

/// By least squares, to values (y) at rising times (x). The errors allow for neighbours that err alike. Empty if there
/// are too few points, or they do not pin the model down.
[[nodiscard]] std::optional<Curve> fitted(FitModel model, std::span<const Spot> points);

}  // namespace saccade::measure
