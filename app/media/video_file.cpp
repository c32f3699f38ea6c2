#include "media/video_file.hpp"

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <deque>
#include <future>
#include <saccade/errors.hpp>
#include <utility>

#include "media/libav/description.hpp"
#include "media/libav/frame_index.hpp"
#include "media/libav/normaliser.hpp"
#include "media/libav/sampler.hpp"
#include "media/libav/sound_relay.hpp"
#include "media/libav/trodden_path.hpp"
#include "media/libav/video_decoder.hpp"

namespace saccade {
namespace {

enum class Medium : std::uint8_t { file, pipe, server };

/// Frames that the index covers take their number from their timestamp, so that seeking and playing agree, and one
/// that does not decode shows the picture before it. Any others are counted as they decode, and reached by decoding
/// from a keyframe that has been met before.
class VideoFile final : public Source {
 public:
  VideoFile(const std::string& name, std::string url, av::Demuxer demuxer, Medium medium, const SourceOptions& options)
      : url_(std::move(url)),
        medium_(medium),
        warn_(options.warn),
        stop_(options.stop),
        demuxer_(std::move(demuxer)),
        decoder_(demuxer_.stream(), options),
        normaliser_(options, name),
        time_base_s_(av_q2d(demuxer_.stream().time_base)) {
    const bool seekable = medium == Medium::file;
    std::future<av::Demuxer> for_index;
    if (seekable)
      for_index = std::async(std::launch::async, [this] { return av::Demuxer(url_, av::Demuxer::Content::video); });
    upcoming_ = decoder_.next(demuxer_);
    if (!upcoming_ && !seekable && av::is_mp4(demuxer_.container())) {
      throw InputError("an MP4 with its index at the end cannot be read as a stream; save it as a file first");
    }
    if (!upcoming_) throw InputError("none of its frames decodes");
    first_pts_ = upcoming_->pts != AV_NOPTS_VALUE ? upcoming_->pts : upcoming_->best_effort_timestamp;
    if (first_pts_ == AV_NOPTS_VALUE) first_pts_ = 0;
    if (seekable) survey(*upcoming_);
    describe(name, *upcoming_, options.fps);
    if (options.decoder == Decoder::nvdec && upcoming_->hw_frames_ctx == nullptr) {
      warn_(fmt::format("NVDEC cannot decode '{}' ({}), so the CPU does", name, info_.format));
    }
    if (!seekable) return;
    index_ = av::FrameIndex::of(name, for_index.get(), first_pts_, options.index_ahead);
    test_index();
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
    frame.time_s = frame.sound_time_s = time_s_;
    return frame;
  }

  bool wait(std::chrono::milliseconds timeout) override {
    if (!index_ || wanted_ == next_) return true;
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    head_for(wanted_);
    while (next_ < wanted_ && advance()) {
      if (std::chrono::steady_clock::now() >= deadline) return false;
    }
    return true;
  }

  std::int64_t decodes_from(std::int64_t index) override {
    if (const std::optional<av::TroddenPath::Landmark> landmark = path_.landmark_for(index)) return landmark->frame;
    const std::optional<av::Keyframe> key = index_ ? index_->keyframe_for(index, 0) : std::nullopt;
    return key ? index_->frames_before(key->pts) : 0;
  }

  void seek(std::int64_t index) override {
    if (index < (info_.seekable ? 0 : next_)) {
      throw InputError(fmt::format("cannot go back to frame {} of '{}'", index, info_.name));
    }
    wanted_ = index;
  }

  std::int64_t frame_at(double time_s) override {
    if (!index_ || info_.timing == Timing::given) return Source::frame_at(time_s);
    const double ticks = std::min(std::ceil((time_s - time_tolerance_s) / time_base_s_), 1e18);
    const std::int64_t frame = index_->frames_before(first_pts_ + std::llround(ticks));
    if (index_->pts_of(frame) || index_->frame_count()) return frame;
    return std::max(frame, Source::frame_at(time_s));
  }

  std::optional<double> listed_time(std::int64_t index) override {
    const std::optional<std::int64_t> pts =
        index_ && info_.timing != Timing::given ? index_->pts_of(index) : std::nullopt;
    return pts ? std::optional(seconds(*pts)) : std::nullopt;
  }

 private:
  void survey(const AVFrame& first) {
    std::optional<av::Sampler> sampler;
    normaliser_.survey(first, [&](int number) {
      if (!sampler) sampler.emplace(url_);
      return sampler->near(static_cast<double>(number) / Leveller::survey_frames);
    });
  }

  void describe(const std::string& name, AVFrame& first, double given_fps) {
    const Frame upright = normaliser_(first, av::orientation_of(demuxer_.stream(), first));
    info_ = av::describe_video(name, demuxer_, first, upright);
    if (av::lacks_clock(demuxer_.container()) && given_fps > 0) {
      info_.timing = Timing::given;
      info_.fps = given_fps;
    } else if (av::lacks_clock(demuxer_.container()) && !decoder_.knows_rate()) {
      info_.timing = Timing::guessed;
    }
    info_.seekable = medium_ == Medium::file;
    stated_duration_s_ = av::stated_duration_s(demuxer_);
    const std::int64_t container_us = std::max<std::int64_t>(0, demuxer_.container().duration);
    info_.duration_s = stated_duration_s_ > 0 ? stated_duration_s_ : static_cast<double>(container_us) / AV_TIME_BASE;
    if (info_.timing == Timing::given) stated_duration_s_ = info_.duration_s = 0;
    info_.frame_count = std::llround(info_.duration_s * info_.fps);
    if (demuxer_.sound_streams().empty()) return;
    if (info_.seekable) {
      info_.soundtrack = {std::filesystem::absolute(name), demuxer_.sound_streams(), -seconds(0)};
    } else {
      sound_ = std::make_shared<av::SoundRelay>(demuxer_);
      info_.soundtrack = {{}, {}, 0, sound_};
    }
  }

  /// Abandons the index unless the first frames decode with the timestamps that it lists, bar a damaged one or two.
  /// They do not in files with a packet for each field, or with timestamps in decoding order.
  void test_index() {
    constexpr int sample = 8;
    constexpr int allowed_missing = 2;
    std::int64_t pts = upcoming_->pts;
    const bool is_on_gpu = upcoming_->hw_frames_ctx != nullptr;  // Its decoder has few frames to lend.
    int decoded = 1;
    for (; decoded < sample; ++decoded) {
      av::RawFrame next = decoder_.next(demuxer_);
      if (!next) break;
      pts_in_order_ = pts_in_order_ && next->pts >= pts;
      pts = next->pts;
      if (!is_on_gpu) tested_.push_back(std::move(next));
    }
    if (!pts_in_order_ || index_->frames_before(pts) >= decoded + allowed_missing) index_->abandon();
    // What comes before a stream's first keyframe counts as damage, unless decoding starts there.
    if (is_on_gpu || decoder_.take_damage() || index_->pts_of(0) != upcoming_->pts) restart_before(0, 0);
  }

  [[nodiscard]] double seconds(std::int64_t pts) const {
    return (static_cast<double>(pts) - static_cast<double>(first_pts_)) * time_base_s_;
  }

  /// Makes frame `next_` the current one. False at the end.
  bool advance() {
    if (!upcoming_ && !tested_.empty()) {
      upcoming_ = std::move(tested_.front());
      tested_.pop_front();
    }
    if (!upcoming_) upcoming_ = decoder_.next(demuxer_);
    if (decoder_.take_damage()) report_damage();
    if (sound_) sound_->add(demuxer_, time_s_, seconds(0) + clock_shift_s_, info_.fps);
    if (!upcoming_) return false;
    const std::optional<std::int64_t> listed = index_ ? index_->pts_of(next_) : std::nullopt;
    if (listed && current_ && is_listed_later(upcoming_->pts)) {
      if (next_ >= first_whole_) report_damage();
    } else {
      current_ = std::move(upcoming_);
    }
    if (info_.timing == Timing::given) {
      time_s_ = static_cast<double>(next_) / info_.fps;
    } else if (listed) {
      time_s_ = seconds(*listed);
      clock_shift_s_ = 0;
    } else {
      follow_clock(pts_in_order_ ? current_->best_effort_timestamp : current_->pkt_dts);
    }
    if (index_ && !listed) {
      const bool starts_afresh = av::is_keyframe(*current_) && current_->pict_type == AV_PICTURE_TYPE_I;
      path_.add(next_, time_s_, starts_afresh ? av::VideoDecoder::byte_of(*current_) : -1);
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
    const std::optional<double> known = path_.time_of(next_);
    if (!known && next_ > 0 && stamped && seconds(pts) + clock_shift_s_ > time_s_) {
      time_s_ = seconds(pts) + clock_shift_s_;
      return;
    }
    time_s_ = known.value_or(next_ == 0 ? 0 : time_s_ + 1 / info_.fps);
    clock_shift_s_ = stamped ? time_s_ - seconds(pts) : 0;
  }

  void note_end() {
    if (stop_.stop_requested()) return;
    // Unlike a damaged file, a download may well be whole the next time.
    if (medium_ == Medium::server && !demuxer_.came_whole()) {
      throw Error(fmt::format("the download of '{}' is incomplete; only {} frames came", info_.name, next_));
    }
    if (counted_.exchange(next_) == next_ || medium_ == Medium::server) return;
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

  /// Starts afresh, unless decoding on is the shortest way to the frame.
  void head_for(std::int64_t frame) {
    if (frame >= next_ && frame >= first_whole_ && (frame == started_for_ || decodes_from(frame) <= next_)) {
      return hurry_to(frame);
    }
    first_whole_ = 0;
    decoder_.skip_before(AV_NOPTS_VALUE);
    const std::optional<av::TroddenPath::Landmark> landmark = path_.landmark_for(frame);
    if (!(landmark && restart_at(*landmark))) restart_before(frame, 0);
    started_for_ = frame;
    hurry_to(frame);
  }

  /// Lets the decoder leave out pictures on the way. Not the last few, since a damaged frame shows the one before it.
  void hurry_to(std::int64_t frame) {
    constexpr std::int64_t spared = 4;
    const std::int64_t first = std::min(frame, index_->frame_count().value_or(frame)) - spared;
    const std::optional<std::int64_t> pts = first > next_ ? index_->pts_of(first) : std::nullopt;
    if (pts && first > first_whole_ && decoder_.skip_before(*pts)) first_whole_ = first;
  }

  bool make_current(std::int64_t frame) {
    if (index_ && (frame != next_ || frame < first_whole_)) head_for(frame);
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
    tested_.clear();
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

  bool restart_at(const av::TroddenPath::Landmark& landmark) {
    constexpr int most_leading_frames = 32;
    current_.reset();
    tested_.clear();
    if (!demuxer_.seek_to_byte(landmark.byte)) return false;
    decoder_.flush();
    next_ = landmark.frame;
    for (int skipped = 0; skipped <= most_leading_frames && (upcoming_ = decoder_.next(demuxer_)); ++skipped) {
      std::ignore = decoder_.take_damage();
      if (av::VideoDecoder::byte_of(*upcoming_) == landmark.byte) return true;
    }
    return false;
  }

  std::string url_;
  Medium medium_;
  Warn warn_;
  std::stop_token stop_;
  av::Demuxer demuxer_;
  av::VideoDecoder decoder_;
  av::Normaliser normaliser_;
  std::shared_ptr<av::FrameIndex> index_;
  av::TroddenPath path_;
  std::shared_ptr<av::SoundRelay> sound_;
  SourceInfo info_;
  double time_base_s_;
  double stated_duration_s_ = 0;
  std::int64_t first_pts_ = 0;

  av::RawFrame current_;             ///< The picture of frame `next_ - 1`.
  av::RawFrame upcoming_;            ///< Decoded, but not yet reached.
  std::deque<av::RawFrame> tested_;  ///< The frames after that one, which test_index() has decoded.
  std::int64_t next_ = 0;
  std::int64_t wanted_ = 0;        ///< What read() gives next.
  std::int64_t started_for_ = -1;  ///< The frame for which it last started afresh, perhaps well before its keyframe.
  std::int64_t first_whole_ = 0;   ///< Before this frame the decoder may leave pictures out.
  double time_s_ = 0;              ///< Of frame `next_ - 1`.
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
  const std::string url = av::file_url(path);
  av::Demuxer demuxer(url, regular ? av::Demuxer::Content::video : av::Demuxer::Content::video_and_sound, options.stop);
  return std::make_unique<VideoFile>(path, url, std::move(demuxer), regular ? Medium::file : Medium::pipe, options);
}

std::unique_ptr<Source> open_download(const std::string& url, av::Demuxer demuxer, const SourceOptions& options) {
  return std::make_unique<VideoFile>(without_password(url), url, std::move(demuxer), Medium::server, options);
}

}  // namespace saccade
