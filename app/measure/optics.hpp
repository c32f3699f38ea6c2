#pragma once

#include "document/measuring.hpp"

namespace saccade::measure {

/// Between the pixels of a source and those of an ideal camera: square, and with straight lines straight.
class Optics {
 public:
  Optics(std::optional<Lens> lens, double pixel_aspect) : lens_(std::move(lens)), pixel_aspect_(pixel_aspect) {}

  [[nodiscard]] Spot straightened(Spot pixel) const;

  /// Empty so far outside the picture that the lens's model folds back.
  [[nodiscard]] std::optional<Spot> as_filmed(Spot ideal) const;

 private:
  std::optional<Lens> lens_;
  double pixel_aspect_;
};

}  // namespace saccade::measure
