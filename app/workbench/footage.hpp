#pragma once

#include "run/frame_store.hpp"
#include "run/loading.hpp"
#include "run/source_link.hpp"

namespace saccade::workbench {

/// The open project's source, and the readers of its frames.
class Footage {
 public:
  /// Takes the source out of `loaded`.
  explicit Footage(project::LoadedProject& loaded);

  /// For the playhead.
  [[nodiscard]] project::FrameStore& frames() { return frames_; }
  /// A second reader of a file, so that the person can move about during a job.
  [[nodiscard]] project::FrameStore& job_frames();

  [[nodiscard]] const SourceOptions& options() const { return options_; }

  /// Asks the source anew. True if its length or its stalling has changed.
  bool refresh();
  [[nodiscard]] const SourceInfo& info() const { return info_; }
  [[nodiscard]] const LiveStatus& live() const { return live_; }

  [[nodiscard]] const project::SourceLink& link() const { return link_; }
  /// The link's, unless the source has changed since it was opened, of which it warns.
  [[nodiscard]] std::string fingerprint_to_save(const Warn& warn) const;

  [[nodiscard]] project::SourceWatch& watch() { return watch_; }

  /// Why the project is shown without its pictures. Empty if it has them.
  [[nodiscard]] const std::string& offline() const { return offline_; }
  [[nodiscard]] bool can_read_again() const { return offline_.empty() && info_.seekable; }
  /// Throws InputError if it is offline.
  void require_pictures() const;

  /// Takes another file as the source. Throws InputError if its pictures have another size.
  void relink(const std::filesystem::path& video, const Warn& warn);
  /// Opens a file again without pinned and device memory, which a failed CUDA can no longer give.
  void leave_gpu();

 private:
  SourceOptions options_;
  std::string offline_;
  project::SourceLink link_;
  project::SourceWatch watch_{link_};
  project::FrameStore frames_;
  std::optional<project::FrameStore> job_frames_;
  SourceInfo info_;
  LiveStatus live_;
};

}  // namespace saccade::workbench
