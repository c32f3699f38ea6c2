#include "media/video_file.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <saccade/errors.hpp>
#include <utility>

#include "media/libav/frame_index.hpp"
#include "media/libav/normaliser.hpp"
#include "media/libav/video_decoder.hpp"

namespace saccade {
namespace {

double mean_rate(AVFormatContext& container, AVStream& stream) {
  for (const AVRational rate : {stream.avg_frame_rate, av_guess_frame_rate(&container, &stream, nullptr)}) {
    if (rate.num > 0 && rate.den > 0) return av_q2d(rate);
  }
  return 25;
}

/// The length that the header gives for the video itself, or 0. Matroska has it only in a tag.
double stated_duration_s(const AVFormatContext& container, const AVStream& stream) {
  if (container.duration_estimation_method == AVFMT_DURATION_FROM_BITRATE) return 0;
  if (stream.duration > 0) return static_cast<double>(stream.duration) * av_q2d(stream.time_base);
  std::int64_t end_us = 0;
  const AVDictionaryEntry* tag = av_dict_get(stream.metadata, "DURATION", nullptr, 0);
  if (tag == nullptr || av_parse_time(&end_us, tag->value, 1) < 0) return 0;
  const double start_s = static_cast<double>(std::max<std::int64_t>(0, stream.start_time)) * av_q2d(stream.time_base);
  return std::max(0.0, static_cast<double>(end_us) / AV_TIME_BASE - start_s);
}

bool is_mp4(const AVFormatContext& container) { return std::string_view(container.iformat->name).starts_with("mov,"); }

/// Frames that the index covers take their number from their timestamp, so that seeking and playing agree, and one
/// that does not decode shows the picture before it. Any others are counted as they decode, and reached by decoding.
class VideoFile final : public Source {
 public:
  VideoFile(const std::string& name, std::string url, bool seekable, const SourceOptions& options)
      : url_(std::move(url)),
        warn_(options.warn),
        demuxer_(url_, av::Demuxer::Content::video),
        decoder_(demuxer_.stream(), options),
        normaliser_(options, name),
        time_base_s_(av_q2d(demuxer_.stream().time_base)),
        upcoming_(decoder_.next(demuxer_)) {
    if (!upcoming_ && !seekable && is_mp4(demuxer_.container())) {
      throw InputError("an MP4 with its index at the end cannot be read as a stream; save it as a file first");
    }
    if (!upcoming_) throw InputError("none of its frames decodes");
    first_pts_ = upcoming_->pts != AV_NOPTS_VALUE ? upcoming_->pts : upcoming_->best_effort_timestamp;
    if (first_pts_ == AV_NOPTS_VALUE) first_pts_ = 0;
    info_.name = name;
    info_.seekable = seekable;
    describe(*upcoming_);
    if (options.decoder == Decoder::nvdec && upcoming_->hw_frames_ctx == nullptr) {
      warn_(fmt::format("NVDEC cannot decode '{}' ({}), so the CPU does", name, info_.format));
    }
    if (!seekable) return;
    index_.emplace(url_, first_pts_, options.index_ahead);
    test_index();
    restart_before(0, 0);
  }

  SourceInfo info() const override {
    SourceInfo info = info_;
    std::optional<std::int64_t> count = index_ ? index_->frame_count() : std::nullopt;
    if (counted_ > 0) count = counted_;
    info.frame_count = count.value_or(info.frame_count);
    info.count_is_exact = count.has_value();
    if (info.duration_s == 0) info.duration_s = static_cast<double>(info.frame_count) / info.fps;
    return info;
  }

  std::optional<Frame> read() override {
    if (!make_current(wanted_)) {
      note_end();
      return std::nullopt;
    }
    wanted_ = next_;
    Frame frame = normaliser_(*current_, av::orientation_of(demuxer_.stream(), *current_));
    frame.index = next_ - 1;
    frame.time_s = time_s_;
    return frame;
  }

  void seek(std::int64_t index) override {
    if (index < (info_.seekable ? 0 : next_)) {
      throw InputError(fmt::format("cannot go back to frame {} of '{}'", index, info_.name));
    }
    wanted_ = index;
  }

  std::int64_t frame_at(double time_s) override {
    if (!index_) return Source::frame_at(time_s);
    const double ticks = std::min(std::ceil((time_s - time_tolerance_s) / time_base_s_), 1e18);
    const std::int64_t frame = index_->frames_before(first_pts_ + std::llround(ticks));
    if (index_->pts_of(frame) || index_->frame_count()) return frame;
    return std::max(frame, Source::frame_at(time_s));
  }

  /// A live MP4 comes in fragments, and states the length of the first as if that were all.
  [[nodiscard]] bool is_endless() const {
    return is_mp4(demuxer_.container()) && demuxer_.stream().nb_frames == 0 && avio_size(demuxer_.container().pb) < 0;
  }

 private:
  void describe(const AVFrame& first) {
    AVFormatContext& container = demuxer_.container();
    AVStream& stream = demuxer_.stream();
    const av::Orientation orientation = av::orientation_of(stream, first);
    const Image image = normaliser_(first, orientation).image;
    info_.width = image.width;
    info_.height = image.height;
    info_.format = fmt::format("{} {}", avcodec_get_name(stream.codecpar->codec_id),
                               av_get_pix_fmt_name(static_cast<AVPixelFormat>(first.format)));
    const AVRational aspect = av_guess_sample_aspect_ratio(&container, &stream, upcoming_.get());
    if (aspect.num > 0) info_.pixel_aspect = av_q2d(orientation.transposed ? av_inv_q(aspect) : aspect);
    info_.colour_tags = {first.color_primaries, first.color_trc};
    info_.fps = mean_rate(container, stream);
    stated_duration_s_ = stated_duration_s(container, stream);
    const double container_s = static_cast<double>(std::max<std::int64_t>(0, container.duration)) / AV_TIME_BASE;
    info_.duration_s = stated_duration_s_ > 0 ? stated_duration_s_ : container_s;
    info_.frame_count = std::llround(info_.duration_s * info_.fps);
    if (info_.seekable && av_find_best_stream(&container, AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0) >= 0) {
      info_.soundtrack = {std::filesystem::absolute(info_.name), static_cast<double>(first_pts_) * time_base_s_};
    }
  }

  /// Abandons the index unless the first frames decode with the timestamps that it lists, bar a damaged one or two.
  /// They do not in files with a packet for each field, or with timestamps in decoding order.
  void test_index() {
    constexpr int sample = 8;
    constexpr int allowed_missing = 2;
    std::int64_t pts = upcoming_->pts;
    int decoded = 1;
    for (; decoded < sample && (upcoming_ = decoder_.next(demuxer_)); ++decoded) {
      pts_in_order_ = pts_in_order_ && upcoming_->pts >= pts;
      pts = upcoming_->pts;
    }
    if (!pts_in_order_ || index_->frames_before(pts) >= decoded + allowed_missing) index_->abandon();
  }

  [[nodiscard]] double seconds(std::int64_t pts) const {
    return (static_cast<double>(pts) - static_cast<double>(first_pts_)) * time_base_s_;
  }

  /// Makes frame `next_` the current one. False at the end.
  bool advance() {
    if (!upcoming_) upcoming_ = decoder_.next(demuxer_);
    if (decoder_.take_damage()) report_damage();
    if (!upcoming_) return false;
    const std::optional<std::int64_t> listed = index_ ? index_->pts_of(next_) : std::nullopt;
    if (listed && current_ && is_listed_later(upcoming_->pts)) {
      report_damage();
    } else {
      current_ = std::move(upcoming_);
    }
    if (listed) {
      time_s_ = seconds(*listed);
      clock_shift_s_ = 0;
    } else {
      follow_clock(pts_in_order_ ? current_->best_effort_timestamp : current_->pkt_dts);
    }
    ++next_;
    return true;
  }

  [[nodiscard]] bool is_listed_later(std::int64_t pts) {
    if (pts <= index_->pts_of(next_)) return false;
    return index_->pts_of(index_->frames_before(pts)) == pts;
  }

  /// Time moves on by one frame where the file's clock is missing or goes back.
  void follow_clock(std::int64_t pts) {
    const bool stamped = pts != AV_NOPTS_VALUE;
    if (next_ > 0 && stamped && seconds(pts) + clock_shift_s_ > time_s_) {
      time_s_ = seconds(pts) + clock_shift_s_;
      return;
    }
    time_s_ = next_ == 0 ? 0 : time_s_ + 1 / info_.fps;
    clock_shift_s_ = stamped ? time_s_ - seconds(pts) : 0;
  }

  void note_end() {
    if (counted_.exchange(next_) == next_) return;
    constexpr double slack_s = 1;
    if (!demuxer_.fault().empty()) {
      warn_(fmt::format("cannot read '{}' past frame {}: {}", info_.name, next_ - 1, demuxer_.fault()));
    } else if (time_s_ + 2 / info_.fps + slack_s < stated_duration_s_) {
      warn_(fmt::format("'{}' seems cut short: its last frame is at {:.1f} s of {:.1f} s", info_.name, time_s_,
                        stated_duration_s_));
    }
  }

  void report_damage() {
    if (std::exchange(damage_reported_, true)) return;
    warn_(fmt::format("'{}' is damaged near frame {}, and perhaps later too", info_.name, next_));
  }

  bool make_current(std::int64_t frame) {
    if (index_ && frame != next_) {
      const std::optional<av::Keyframe> key = index_->keyframe_for(frame, 0);
      if (frame < next_ || (key && index_->frames_before(key->pts) > next_)) restart_before(frame, 0);
    }
    if (advance_through(frame)) return true;
    // A decoder that starts on a gradual refresh withholds the last frames if the file ends before that is complete.
    if (!index_ || !index_->pts_of(next_) || next_ == counted_) return false;
    constexpr std::size_t longest_refresh_keyframes = 3;
    restart_before(next_, longest_refresh_keyframes);
    return advance_through(frame);
  }

  bool advance_through(std::int64_t frame) {
    while (next_ <= frame) {
      if (!advance()) return false;
    }
    return true;
  }

  /// A keyframe may be out of the demuxer's reach, or need earlier ones to make a whole picture.
  void restart_before(std::int64_t target, std::size_t back) {
    current_.reset();
    while (const std::optional<av::Keyframe> key = index_->keyframe_for(target, back)) {
      if (restart_at(*key) && next_ <= target) return;
      back = 2 * back + 1;
    }
    demuxer_ = av::Demuxer(url_, av::Demuxer::Content::video);
    decoder_.flush();
    upcoming_.reset();
    next_ = 0;
  }

  bool restart_at(const av::Keyframe& key) {
    if (!demuxer_.seek(key)) return false;
    decoder_.flush();
    // In an open group of pictures, the frames shown before the keyframe lack their references.
    do {
      upcoming_ = decoder_.next(demuxer_);
    } while (upcoming_ && upcoming_->pts < key.pts);
    if (key.pts > first_pts_) std::ignore = decoder_.take_damage();
    if (!upcoming_) return false;
    next_ = index_->frames_before(upcoming_->pts);
    return index_->pts_of(next_) == upcoming_->pts;
  }

  std::string url_;
  Warn warn_;
  av::Demuxer demuxer_;
  av::VideoDecoder decoder_;
  av::Normaliser normaliser_;
  std::optional<av::FrameIndex> index_;
  SourceInfo info_;
  double time_base_s_;
  double stated_duration_s_ = 0;
  std::int64_t first_pts_ = 0;

  av::RawFrame current_;   ///< The picture of frame `next_ - 1`.
  av::RawFrame upcoming_;  ///< Decoded, but not yet reached.
  std::int64_t next_ = 0;
  std::int64_t wanted_ = 0;  ///< What read() gives next.
  double time_s_ = 0;        ///< Of frame `next_ - 1`.
  double clock_shift_s_ = 0;
  std::atomic<std::int64_t> counted_ = 0;  ///< The frames in the file, once decoding has reached its end.
  bool pts_in_order_ = true;
  bool damage_reported_ = false;
};

}  // namespace

std::unique_ptr<Source> open_video_file(const std::string& path, const SourceOptions& options) {
  std::error_code unknown;
  const bool regular = std::filesystem::is_regular_file(path, unknown);
  if (regular && std::filesystem::is_empty(path, unknown)) throw InputError("the file is empty");
  return std::make_unique<VideoFile>(path, av::file_url(path), regular, options);
}

std::unique_ptr<Source> open_remote_video(const std::string& url, const SourceOptions& options) {
  auto video = std::make_unique<VideoFile>(without_password(url), url, false, options);
  return video->is_endless() ? nullptr : std::move(video);
}

}  // namespace saccade
