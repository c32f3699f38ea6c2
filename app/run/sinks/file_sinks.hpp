#pragma once

#include <deque>
#include <future>
#include <set>

#include "formats/track_writer.hpp"
#include "io/workers.hpp"
#include "measure/mark_maker.hpp"
#include "measure/measure_files.hpp"
#include "media/matte_maker.hpp"
#include "media/recorder.hpp"
#include "run/sinks/sink.hpp"
#include "run/source_link.hpp"

// A sink for each kind of file that a run or the window writes. Their constructors throw InputError.
namespace saccade {

/// The options with what the formats say of the source and the measuring.
[[nodiscard]] TrackFileOptions completed(TrackFileOptions options, const project::SourceLink& source,
                                         Orientation orientation, const Measuring& measuring);

/// What a sink may ask for, of the frame that it is being given.
struct FrameDetails {
  measure::FrameLookup picture;  ///< Empty where the source cannot be read again.
  std::function<PackedMask(const Frame&, const Observation&)> close_up;

  /// A row's mask as outputs have it.
  [[nodiscard]] PackedMask mask(std::int64_t frame, const Observation& row) const;
};

class TrackFileSink final : public Sink {
 public:
  TrackFileSink(TrackFileOptions options, const FrameDetails& details);

  void add(const Frame& frame, std::span<const Observation> rows) override;
  void finish(const RunEnd& end) override;

 private:
  std::unique_ptr<TrackWriter> writer_;
  bool has_frames_ = false;
  double steady_fps_ = 0;  ///< What the format takes for granted, until a frame has belied it.
  Warn warn_;
};

class MaskSink final : public Sink {
 public:
  /// It makes the folder. With `mattes`, each target's soft alpha goes into a folder in that one.
  MaskSink(std::filesystem::path folder, bool mattes, const project::SourceLink& source, FrameDetails details);

  [[nodiscard]] bool needs_every_frame() const override { return true; }
  [[nodiscard]] bool needs_close_ups(TargetId /*id*/) const override { return true; }
  void add(const Frame& frame, std::span<const Observation> rows) override;
  void finish(const RunEnd& end) override;

 private:
  static constexpr int most_at_once = 6;

  void write_mattes(std::int64_t frame, std::span<const Observation> rows);
  /// A picture takes longer to make and compress than a GPU takes to outline it, so a few are written at once. Throws
  /// what an earlier one has failed with.
  void write_aside(std::function<void(int worker)> write);
  void await_all_but(std::size_t count);

  std::filesystem::path folder_;
  OutputClaim claim_;
  project::SourceLink source_;
  FrameDetails details_;
  std::vector<MatteMaker> mattes_;  ///< One for each writer, or none.
  std::set<TargetId> matted_;       ///< Those that have had a row, and so get a matte on every later frame.
  std::deque<std::future<void>> writing_;
  Workers writers_{most_at_once};
};

class RecordingSink final : public Sink {
 public:
  using MarksAt = std::function<MotionMarks(int frame)>;

  /// It reads `document` at the first frame, for where the targets were last surely seen. It throws Error if
  /// `watch` finds the source changed, since the tracks would then lie on other pictures.
  RecordingSink(const RecordOptions& options, const SourceInfo& source, project::SourceWatch& watch,
                const project::Document& document, MarksAt marks_at, FrameDetails details)
      : recorder_(options, source),
        watch_(watch),
        document_(document),
        marks_at_(std::move(marks_at)),
        styling_(options.styling),
        details_(std::move(details)) {}

  [[nodiscard]] bool needs_every_frame() const override { return true; }
  [[nodiscard]] bool needs_close_ups(TargetId id) const override { return styling_.takes_mask(id); }
  void add(const Frame& frame, std::span<const Observation> rows) override;
  void finish(const RunEnd& end) override;

  /// Once it has finished without a failure.
  [[nodiscard]] const std::optional<RecordSummary>& summary() const { return summary_; }

 private:
  Recorder recorder_;
  project::SourceWatch& watch_;
  const project::Document& document_;
  MarksAt marks_at_;
  Styling styling_;
  FrameDetails details_;
  KeyViews views_;
  bool has_frames_ = false;
  std::optional<RecordSummary> summary_;
};

class ProjectSink final : public Sink {
 public:
  ProjectSink(std::filesystem::path file, const project::SourceWatch& watch, const Source& source, Warn warn)
      : file_(std::move(file)), watch_(watch), source_(source), warn_(std::move(warn)) {}

  [[nodiscard]] bool needs_all_rows() const override { return true; }
  void add(const Frame& frame, std::span<const Observation> /*rows*/) override { frames_ = frame.index + 1; }
  void finish(const RunEnd& end) override;

 private:
  std::filesystem::path file_;
  const project::SourceWatch& watch_;
  const Source& source_;
  Warn warn_;
  std::int64_t frames_ = 0;
};

class MeasureSink final : public Sink {
 public:
  explicit MeasureSink(measure::MeasureFiles files) : files_(std::move(files)) {}

  [[nodiscard]] bool needs_all_rows() const override { return true; }
  void finish(const RunEnd& end) override;

 private:
  measure::MeasureFiles files_;
};

}  // namespace saccade
