#pragma once

#include "measure/mark_maker.hpp"
#include "media/annotator.hpp"
#include "workbench/snapshot.hpp"

namespace saccade::workbench {

/// Shows any frame as an export of the document would have it.
class StylePreview {
 public:
  using CloseUp =
      std::function<PackedMask(const Frame&, const Observation&)>;  ///< Empty while there is no time for one.
  using Revision = std::pair<std::uint64_t, std::uint64_t>;         ///< Of the rows, and of the marks.

  /// With `device`, each picture also gets a copy there, so that it reaches OpenGL by interop and costs the drawing
  /// thread no upload.
  explicit StylePreview(Memory memory = Memory::host) {
    if (memory == Memory::device) on_device_.emplace(Storage::device);
  }

  /// A snapshot with that picture, its source and nothing else. `revision` tells whether the rows or marks have
  /// changed. Throws InputError, once for each styling, if its image cannot be read; it is then null.
  [[nodiscard]] std::shared_ptr<const Snapshot> of(const Picture& picture, const SourceInfo& source,
                                                   const project::Document& document, const Styling& styling,
                                                   const std::function<MotionMarks()>& marks, const CloseUp& close_up,
                                                   const measure::FrameLookup& pictures, Revision revision);

 private:
  std::optional<Styling> styling_;
  std::optional<Annotator> annotator_;
  KeyViews views_;
  std::optional<FramePool> on_device_;
  std::pair<Clock::time_point, Revision> made_for_;
  bool has_close_ups_ = false;
  std::shared_ptr<const Snapshot> made_;
};

}  // namespace saccade::workbench
