#pragma once

#include "formats/measure_arguments.hpp"
#include "measure/measure_files.hpp"
#include "options/command.hpp"

namespace saccade::cli {

/// The options of measuring. They count only once the source and the targets are known.
class MeasureOptions {
 public:
  void add_to(const Command& command);

  [[nodiscard]] bool empty() const { return changes_.empty() && files.empty(); }
  [[nodiscard]] bool draws() const { return draws_; }

  /// All that the options set, or empty if that is nothing. Its InputError names the option.
  [[nodiscard]] MeasureChange change() const;

  /// It differs whenever the change does.
  [[nodiscard]] const std::string& text() const { return text_; }

  measure::MeasureFiles files;
  std::filesystem::path lens;

 private:
  void apply(Measuring& measuring, const MeasureScope& scope) const;

  std::vector<std::pair<std::string, MeasureChange>> changes_;
  std::string text_;
  bool draws_ = false;
};

}  // namespace saccade::cli
