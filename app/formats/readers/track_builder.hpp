#pragma once

#include "formats/readers/imported_tracks.hpp"
#include "io/table.hpp"

namespace saccade {

/// Collects the rows of a track file, in any order, within a project's limits. It throws InputError.
class TrackBuilder {
 public:
  /// Makes the target if it is new.
  ImportedTrack& target(TargetId id);
  void add(TargetId id, int frame, const Observation& row);

  /// A target whose rows stop before those of the file is absent from there on, unless it has but one.
  [[nodiscard]] ImportedTracks finish();

 private:
  ImportedTracks tracks_;
  int rows_ = 0;
};

/// Printable, and within a project's limit.
[[nodiscard]] std::string name_in(std::string_view text);

void read_cvat(std::string_view text, TrackBuilder& builder);
void read_table(std::string_view text, TrackBuilder& builder);

}  // namespace saccade
