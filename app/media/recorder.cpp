#include "media/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <saccade/errors.hpp>
#include <set>
#include <thread>

#include "common/channel.hpp"
#include "media/depth/tone_map.hpp"
#include "media/recording/canvas.hpp"
#include "media/recording/follower.hpp"
#include "media/recording/painter.hpp"
#include "media/recording/video_writer.hpp"

namespace saccade {
namespace {

std::unique_ptr<Painter> painter_for(RecordStyle style, const SourceInfo& source) {
  MakePainter* make = entry_of(style).painter;
  return make != nullptr ? make(source) : nullptr;
}

std::optional<Follower> follower_for(const RecordOptions& options, const SourceInfo& source) {
  if (options.style != RecordStyle::follow) return std::nullopt;
  return Follower(options.follow, options.aspect, source);
}

SourceInfo as_recorded(SourceInfo source, const std::optional<Follower>& follower) {
  source.width = follower ? follower->width() : even_up(source.width);
  source.height = follower ? follower->height() : even_up(source.height);
  return source;
}

/// What waits in the queue is lost in a crash, so it is short; a live source gets room to ride out a slow write.
std::size_t queue_length(const SourceInfo& source) {
  return static_cast<std::size_t>(std::clamp(source.fps * (source.live ? 0.5 : 0.15), 1.0, 16.0));
}

/// Which frames lack a sure cover for some target. That is known only at the end, since a target may start at any time.
class CoverLog {
 public:
  void add(std::int64_t frame, std::span<const NamedTrack> tracks) {
    for (const Track& track : tracks) targets_.insert(track.id);
    const std::ptrdiff_t sure = std::ranges::count(tracks, TrackState::tracking, &Track::state);
    if (runs_.empty() || runs_.back().sure != sure || runs_.back().last + 1 != frame)
      runs_.push_back({frame, frame, sure});
    runs_.back().last = frame;
  }

  [[nodiscard]] FrameRanges to_check(std::span<const TargetId> expected) const {
    std::set<TargetId> all = targets_;
    all.insert(expected.begin(), expected.end());
    FrameRanges frames;
    for (const Run& run : runs_) {
      if (run.sure > 0 && run.sure == std::ssize(all)) continue;
      for (std::int64_t frame = run.first; frame <= run.last; ++frame) frames.add(frame);
    }
    return frames;
  }

 private:
  struct Run {
    std::int64_t first, last;
    std::ptrdiff_t sure;
  };
  std::set<TargetId> targets_;
  std::vector<Run> runs_;
};

}  // namespace

class Recorder::Worker {
 public:
  Worker(const RecordOptions& options, const SourceInfo& source)
      : covers_(entry_of(options.style).hides),
        follower_(follower_for(options, source)),
        writer_(options, as_recorded(source, follower_)),
        canvases_(is_hdr(writer_.recorded().colour_tags),
                  writer_.recorded().fields == Fields::none ? source.fields : Fields::none),
        painter_(painter_for(options.style, writer_.recorded())),
        queue_(queue_length(source), source.live ? WhenFull::drop_oldest : WhenFull::wait) {
    if (!follower_ && (source.width % 2 != 0 || source.height % 2 != 0)) {
      options.warn(fmt::format("the recording is padded from {}x{} to {}x{}, because encoders need even sides",
                               source.width, source.height, even_up(source.width), even_up(source.height)));
    }
    thread_ = std::thread([this] { run(); });
  }

  ~Worker() { join(); }

  void write(const Frame& frame, std::span<const NamedTrack> tracks) {
    if (queue_.push({frame, {tracks.begin(), tracks.end()}})) return;
    finish({});
    throw Error("the recording has ended");
  }

  RecordSummary finish(std::span<const TargetId> targets) {
    join();
    if (failure_) std::rethrow_exception(failure_);
    summary_.dropped = queue_.dropped();
    summary_.to_check = cover_log_.to_check(targets);
    summary_.to_check_in_source = source_cover_log_.to_check(targets);
    return summary_;
  }

 private:
  struct Item {
    Frame frame;
    std::vector<NamedTrack> tracks;
  };

  void join() {
    queue_.close();
    if (thread_.joinable()) thread_.join();
  }

  /// Whatever went wrong, the frames inside the encoder may still be saved.
  void run() {
    keeping_first_failure([&] {
      while (const std::optional<Item> item = queue_.pop()) record(item->frame, item->tracks);
    });
    queue_.close();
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

  void record(const Frame& frame, std::span<const NamedTrack> tracks) {
    const YuvPicture canvas = painter_ && !tracks.empty() ? canvases_.fresh(frame) : canvases_.shared(frame);
    if (painter_) painter_->paint(canvas, frame.time_s, tracks);
    writer_.write(follower_ ? follower_->crop(canvas, frame.time_s, tracks) : canvas, frame);
    if (covers_) cover_log_.add(summary_.frames, tracks);
    if (covers_) source_cover_log_.add(frame.index, tracks);
    ++summary_.frames;
  }

  bool covers_;
  CoverLog cover_log_;
  CoverLog source_cover_log_;
  std::optional<Follower> follower_;
  av::VideoWriter writer_;
  CanvasMaker canvases_;
  std::unique_ptr<Painter> painter_;
  Channel<Item> queue_;
  RecordSummary summary_;
  std::exception_ptr failure_;
  std::thread thread_;
};

std::string RecordSummary::to_check_text() const {
  const std::string here = to_check.text(), there = to_check_in_source.text();
  return here == there ? here : fmt::format("{} of the recording ({} of the source)", here, there);
}

Recorder::Recorder(const RecordOptions& options, const SourceInfo& source)
    : worker_(std::make_unique<Worker>(options, source)) {}

Recorder::~Recorder() = default;

void Recorder::write(const Frame& frame, std::span<const NamedTrack> tracks) { worker_->write(frame, tracks); }

RecordSummary Recorder::finish(std::span<const TargetId> targets) { return worker_->finish(targets); }

}  // namespace saccade
