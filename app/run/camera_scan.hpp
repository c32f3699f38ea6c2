#pragma once

#include "document/document.hpp"
#include "measure/camera/camera_watch.hpp"
#include "run/frame_store.hpp"

namespace saccade::project {

/// Keeps a document's camera up to date, over the frames that are tracked or marked. It is no command, since the
/// pixels decide it.
class CameraScan {
 public:
  /// `camera` is the document's own, and is taken to fit it now.
  CameraScan(const Document& document, CameraLog& camera);

  /// Forgets what another lens or a fixed camera has outdated.
  void drop_if_unfit();

  /// Forgets a moving camera's poses if rows have been added or erased since, as those were mistaken for background or
  /// needlessly left out.
  void drop_if_rows_changed();

  /// The frame of a file that step() would read next.
  [[nodiscard]] std::optional<int> due() const;
  void step(FrameStore& frames);
  [[nodiscard]] float share_done() const;

  /// Of a source that passes only once: takes a frame that has been tracked.
  void take(const Frame& frame, const SourceInfo& source);

  /// Rises with every change to the camera.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

 private:
  [[nodiscard]] std::optional<Range> wanted() const;
  [[nodiscard]] std::int64_t rows_in_log() const;
  void drop();

  const Document& document_;
  CameraLog& camera_;
  std::optional<measure::CameraWatch> watch_;
  bool has_poses_ = false;
  std::optional<Lens> lens_;
  std::int64_t rows_seen_ = 0;
  int end_ = last_frame;  ///< The source has no frame beyond it.
  std::uint64_t revision_ = 0;
};

/// Reads a document's own `camera` anew. False if `keep_going` stopped that.
[[nodiscard]] bool read_camera(const Document& document, CameraLog& camera, FrameStore& frames,
                               const std::function<bool()>& keep_going);

}  // namespace saccade::project
