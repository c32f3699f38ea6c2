#pragma once

#include "document/commands.hpp"
#include "run/frame_store.hpp"
#include "run/lookout.hpp"

namespace saccade::project {

/// Gives the steps that find their reports: from Detect commands, or after a Find from the detector.
class Reporter {
 public:
  void add(const Detect& command);
  /// `command` has its `every`. The detector also looks at frame `last`, and is made only when it is first needed.
  void start(const Find& command, bool is_eager, int last, std::function<std::unique_ptr<Lookout>()> make_lookout);
  [[nodiscard]] bool has_detector() const { return make_lookout_ != nullptr; }
  [[nodiscard]] const Detect& terms() const { return terms_; }
  /// Makes the detector now.
  void warm_up() { static_cast<void>(lookout()); }
  /// Frees it, until it is needed again.
  void rest() { lookout_.reset(); }

  /// Empty unless the detector runs on this frame, or has a late report of a live source. It lasts until the next call.
  /// What the detector newly says of a source that is not live goes into `log`, which ends with the step's Follow.
  [[nodiscard]] std::optional<finding::Report> report_on(const Frame& frame, bool is_first, FrameStore& frames,
                                                         std::vector<Command>& log);

 private:
  [[nodiscard]] Lookout& lookout();
  [[nodiscard]] const std::vector<Detection>* listed_on(int frame) const;
  [[nodiscard]] int due_after(int frame) const;
  void look_ahead(int frame, FrameStore& frames);
  void write(int frame, std::vector<Command>& log) const;

  std::map<int, std::vector<Detection>> detections_;
  Detect terms_;  ///< It has no rows.
  int last_ = last_frame;
  std::function<std::unique_ptr<Lookout>()> make_lookout_;
  std::unique_ptr<Lookout> lookout_;
};

}  // namespace saccade::project
