#pragma once

#include "document/document.hpp"

namespace saccade::project {

/// Hands out a document's rows from early frames to late ones, at a cost that does not grow with the targets that have
/// ended or are yet to come. The document must not change meanwhile.
class RowSweep {
 public:
  explicit RowSweep(const Document& document);

  /// As Document::observations_at. No frame may be earlier than the one before.
  [[nodiscard]] std::vector<Observation> at(int frame);
  /// The first frame from this one on that has a row and lies between the in and out points. The same holds.
  [[nodiscard]] std::optional<int> first_from(int frame);

 private:
  void move_to(int frame);

  const Document& document_;
  std::set<std::pair<int, TargetId>> next_rows_;  ///< Each target's next frame, while it has one.
};

}  // namespace saccade::project
