#pragma once

#include <array>

#include "formats/ground_truth.hpp"
#include "io/table.hpp"

namespace saccade {

/// What a header says about the columns of ground truth. Failures throw InputError.
class TruthHeader {
 public:
  /// Empty if the cells are a title, or do not name a whole box. `corners` says that the layout has x2,y2 for w,h.
  [[nodiscard]] static std::optional<TruthHeader> of(const Record& names, bool corners);

  /// The four cells of the box. It takes each row once, in order.
  [[nodiscard]] Record pick(const Record& cells);

  /// Turns a centre into a corner, if the header names centres.
  [[nodiscard]] std::optional<Region> placed(std::optional<Region> region) const;

 private:
  std::size_t columns_ = 0;
  std::array<std::size_t, 4> box_{};
  bool has_centres_ = false;
  std::optional<std::size_t> frame_column_;
  std::optional<double> last_frame_;
};

/// Throws if four names, in which TruthHeader knows no box, have a column where the layout has another.
void refuse_contrary_header(const Record& names, bool corners, std::size_t columns_before = 0);

/// Throws if a line above MOT's rows says that the columns are not MOT's. A title passes.
void check_mot_header(const Record& cells, char separator);

/// Throws if `names`, above rows of so many columns, must be their header, although TruthHeader knows none in them.
void refuse_unknown_header(const Record& names, std::size_t columns);

}  // namespace saccade
