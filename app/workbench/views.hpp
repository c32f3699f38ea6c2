#pragma once

#include "workbench/editing.hpp"
#include "workbench/inspector.hpp"
#include "workbench/mask_layer.hpp"
#include "workbench/style_preview.hpp"
#include "workbench/thumbnails.hpp"

namespace saccade::workbench {

/// Makes what the window shows beside the picture and the rows: masks, the tracker's insides, the review, measurements
/// and the styled picture. It changes no row.
class Views {
 public:
  Views(Work& work, const Editing& editing)
      : work_(work), editing_(editing), inspector_(work.executor, *work.memory), thumbnails_(work) {}

  void handle(const Inspect& inspect);

  /// Returns whether it should be called again soon.
  bool work();

  /// This comes before the other parts describe anything, since it may throw. It leaves out at the next try what
  /// failed.
  void describe_frame(Snapshot& snapshot);
  /// This comes after them, and reads what they have said.
  void describe_rows(Snapshot& snapshot);

 private:
  void describe_style(Snapshot& snapshot);
  void describe_output(Snapshot& snapshot);
  void describe_review(Snapshot& snapshot);

  struct PreviewOptions {
    bool draws = false;  ///< The marks of measuring.
    bool has_close_ups = false;
    bool shows_rows = true;
  };
  [[nodiscard]] std::shared_ptr<const Snapshot> preview(StylePreview& maker, const SourceInfo& source,
                                                        const Styling& styling, PreviewOptions options);

  Work& work_;
  const Editing& editing_;
  Inspector inspector_;
  std::uint64_t inspected_edits_ = 0;
  Thumbnails thumbnails_;
  MaskPainter mask_painter_;
  StylePreview in_place_;
  StylePreview reframed_;
  StylePreview output_{work_.memory->memory()};
  std::shared_ptr<const std::vector<ReviewSpan>> review_;
  std::future<std::vector<ReviewSpan>> reviewing_;
  std::pair<std::uint64_t, std::int64_t> reviewed_;  ///< The revision and the frame count of the newest of those.
};

}  // namespace saccade::workbench
