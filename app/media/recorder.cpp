#include "media/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <saccade/errors.hpp>
#include <thread>

#include "io/channel.hpp"

#include "media/recording/canvas.hpp"
#include "media/recording/composer.hpp"
#include "media/recording/encoding_line.hpp"
#include "media/recording/reframing.hpp"
#include "media/recording/review_file.hpp"
#include "media/recording/video_writer.hpp"

namespace saccade {
namespace {

SourceInfo with_tags(SourceInfo source, const ColourTags& tags) {
  source.colour_tags = tags;
  return source;
}

/// What waits in the queue is lost in a crash, so it is short; a live source gets room to ride out a slow write.
std::size_t queue_length(const SourceInfo& source) {
  return static_cast<std::size_t>(std::clamp(source.fps * (source.live ? 0.5 : 0.15), 1.0, 16.0));
}

}  // namespace

class Recorder::Worker {
 public:
  Worker(const RecordOptions& options, const SourceInfo& source)
      : styling_(options.styling),
        direction_(styling_.framing),
        warn_(options.warn),
        writer_(watched(options), as_framed(source, styling_)),
        canvases_(writer_.recorded().is_deep, writer_.recorded().fields == Fields::none ? source.fields : Fields::none),
        composer_(styling_, with_tags(source, writer_.recorded().colour_tags), writer_.takes_alpha()),
        review_(options, source, writer_.recorded().fps),
        queue_(queue_length(source), source.live ? WhenFull::drop_oldest : WhenFull::wait),
        line_(writer_, static_cast<int>(queue_length(source))) {
    require_pin_images(styling_);
    if (styling_.effect.style != RecordStyle::follow && (source.width % 2 != 0 || source.height % 2 != 0)) {
      options.warn(fmt::format("the recording is padded from {}x{} to {}x{}, because encoders need even sides",
                               source.width, source.height, even_up(source.width), even_up(source.height)));
    }
    summary_.is_published = is_standard_output(options.path);
    thread_ = std::thread([this] { run(); });
  }

  ~Worker() { join(); }

  void start_from(const SurePlaces& places) { composer_.start_from(places, places); }

  void direct(const Framing& framing) { direction_ = framing; }

  void write(const Frame& frame, std::span<const Observation> tracks, MotionMarks marks, std::vector<KeyView> views,
             std::span<const Detection> detections) {
    if (queue_.push({frame,
                     {tracks.begin(), tracks.end()},
                     std::move(marks),
                     std::move(views),
                     {detections.begin(), detections.end()},
                     direction_}))
      return;
    join();
    if (failure_) std::rethrow_exception(failure_);
    throw Error("the recording has ended");
  }

  RecordSummary finish(std::span<const TargetId> targets, const project::Document& document) {
    join();
    summary_.dropped = queue_.dropped();
    keeping_first_failure([&] { review_.finish(targets, document, summary_); });
    if (!failure_) return summary_;
    if (summary_.is_published && !summary_.to_check.empty()) warn_(summary_.to_check_text());
    std::rethrow_exception(failure_);
  }

 private:
  struct Item {
    Frame frame;
    std::vector<Observation> tracks;
    MotionMarks marks;
    std::vector<KeyView> views;
    std::vector<Detection> detections;
    Framing direction;
  };

  struct Waiting {
    YuvPicture canvas;
    Frame times;  ///< It has no pixels.
    MotionMarks marks;
  };

  RecordOptions watched(RecordOptions options) {
    options.on_publish = [this, also = options.on_publish] {
      if (summary_.is_published) return;
      review_.withdraw_earlier();
      if (also) also();
      summary_.is_published = true;
    };
    return options;
  }

  void join() {
    queue_.close();
    if (thread_.joinable()) thread_.join();
  }

  /// Whatever went wrong, the frames inside the encoder may still be saved.
  void run() {
    keeping_first_failure([&] {
      while (std::optional<Item> item = queue_.pop()) {
        for (const auto& [id, quad, frame] : item->views) composer_.keep_view(id, canvases_.shared(frame), quad);
        composer_.direct(item->direction);
        take(item->frame, item->tracks, std::move(item->marks), item->detections);
      }
      while (!waiting_.empty()) record_next();
    });
    queue_.close();
    keeping_first_failure([&] { line_.drain(); });
    keeping_first_failure([&] { writer_.finish(); });
  }

  template <class Work>
  void keeping_first_failure(Work work) {
    try {
      work();
    } catch (...) {
      if (!failure_) failure_ = std::current_exception();
    }
  }

  void take(const Frame& frame, std::span<const Observation> tracks, MotionMarks marks,
            std::span<const Detection> detections) {
    composer_.see(frame.time_s, tracks);
    waiting_.push_back({composer_.paints() || !marks.empty() ? canvases_.fresh(frame) : canvases_.shared(frame),
                        Frame{{}, frame.index, frame.time_s, {}, frame.sound_time_s}, std::move(marks)});
    review_.add(frame, tracks, detections);
    ++summary_.frames;
    if (std::ssize(waiting_) > composer_.frames_ahead()) record_next();
  }

  void record_next() {
    const auto [canvas, times, marks] = std::move(waiting_.front());
    waiting_.pop_front();
    line_.write(composer_.compose(canvas, waiting_.size(), marks), times);
  }

  Styling styling_;
  Framing direction_;  ///< It belongs to the writing thread.
  Warn warn_;
  av::VideoWriter writer_;
  CanvasMaker canvases_;
  Composer composer_;
  std::deque<Waiting> waiting_;  ///< For the rows ahead.
  ReviewFile review_;
  Channel<Item> queue_;
  RecordSummary summary_;
  std::exception_ptr failure_;
  av::EncodingLine line_;
  std::thread thread_;
};

std::string RecordSummary::to_check_text() const {
  const std::string here = to_check.text(), there = to_check_in_source.text();
  return "before sharing it, check the frames on which somebody may be uncovered: " +
         (here == there ? here : fmt::format("{} of the recording ({} of the source)", here, there));
}

Recorder::Recorder(const RecordOptions& options, const SourceInfo& source)
    : worker_(std::make_unique<Worker>(options, source)) {}

Recorder::~Recorder() = default;

void Recorder::start_from(const SurePlaces& places) { worker_->start_from(places); }

void Recorder::direct(const Framing& framing) { worker_->direct(framing); }

void Recorder::write(const Frame& frame, std::span<const Observation> tracks, MotionMarks marks,
                     std::vector<KeyView> views, std::span<const Detection> detections) {
  worker_->write(frame, tracks, std::move(marks), std::move(views), detections);
}

RecordSummary Recorder::finish(std::span<const TargetId> targets, const project::Document& document) {
  return worker_->finish(targets, document);
}

}  // namespace saccade
