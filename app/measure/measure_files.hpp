#pragma once

#include <array>
#include <filesystem>

#include "measure/plot/plot.hpp"

namespace saccade::measure {

/// The files to write. Any may be empty.
struct MeasureFiles {
  std::filesystem::path measures{};
  std::filesystem::path summary{};
  std::filesystem::path plot{};

  [[nodiscard]] std::array<std::filesystem::path, 3> paths() const { return {measures, summary, plot}; }
  [[nodiscard]] bool empty() const { return measures.empty() && summary.empty() && plot.empty(); }

  /// Throws InputError if a name does not suit what goes into it.
  void check_names() const;

  /// Replaces each in one step. `zoom` is as in PlotView.
  void write(const Measurements& measurements, const PlotChoice& choice, std::optional<Interval> zoom = {}) const;
};

}  // namespace saccade::measure
