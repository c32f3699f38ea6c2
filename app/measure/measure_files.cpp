#include "measure/measure_files.hpp"

#include <fmt/format.h>

#include "io/file_names.hpp"
#include "io/output_file.hpp"
#include "measure/tables.hpp"

namespace saccade::measure {

void MeasureFiles::check_names() const {
  for (const std::filesystem::path& table : {measures, summary}) {
    if (table.empty() || extension_of(table) == ".csv") continue;
    throw InputError(fmt::format("'{}' would hold CSV, so its name must end in .csv", table.string()));
  }
  if (plot.empty() || extension_of(plot) == ".svg" || extension_of(plot) == ".png") return;
  throw InputError(fmt::format("'{}' would hold a plot, so its name must end in .svg or .png", plot.string()));
}

void MeasureFiles::write(const Measurements& measurements, const PlotChoice& choice,
                         std::optional<Interval> zoom) const {
  if (!measures.empty()) replace_file(measures, measures_csv(measurements));
  if (!summary.empty()) replace_file(summary, summary_csv(measurements));
  if (plot.empty()) return;
  const Spot size{900, std::max(560.0, 80 + 220.0 * static_cast<double>(choice.shown.size()))};
  const Plot drawn = lay_out(measurements, choice, {.size = size, .zoom = zoom});
  replace_file(plot, extension_of(plot) == ".svg" ? svg_of(drawn) : png_of(drawn));
}

}  // namespace saccade::measure
