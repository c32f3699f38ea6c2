#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/warn.hpp"
#include "document/orientation.hpp"
#include "media/frame.hpp"

namespace saccade {

namespace av {
class SoundRelay;
}

/// Where a source's sound is: in a file that can be read again, or else in a relay that it fills as it is read.
struct Soundtrack {
  std::filesystem::path file;
  std::vector<int> streams;  ///< The numbers of the file's tracks.
  double origin_s = 0;       ///< The file's own clock at frame 0.
  std::shared_ptr<const av::SoundRelay> relay{};
};

/// The code points of ITU-T H.273, which a recording passes on so that wide-gamut and HDR footage looks the same.
struct ColourTags {
  int primaries = 2;  ///< 2 is "unspecified".
  int transfer = 2;
  std::vector<std::uint8_t> mastering_display{};  ///< Of HDR10, as libav holds them. Empty if unstated.
  std::vector<std::uint8_t> light_level{};
};

/// How an upright picture is interlaced. The fields of one that was stored sideways are columns.
enum class Fields : std::uint8_t { none, top_first, bottom_first, columns };

/// Where the times of a source's frames come from.
enum class Timing : std::uint8_t {
  own,
  given,  ///< SourceOptions::fps.
  guessed,
};

/// How players are to show the pictures of 360-degree and stereoscopic video, as libav holds it. Empty if unstated.
struct Projection {
  std::vector<std::uint8_t> spherical{};
  std::vector<std::uint8_t> stereo{};
};

struct SourceInfo {
  std::string name;    ///< As it was given, but with no password: safe to show and to save.
  std::string format;  ///< For people, such as "h264 yuv420p" or "MJPG".
  int width = 0;       ///< Of every frame, upright.
  int height = 0;
  double pixel_aspect = 1;       ///< A pixel's width over its height.
  double fps = 0;                ///< The mean rate; frames carry their true times.
  std::int64_t frame_count = 0;  ///< 0 if unknown. An estimate until `count_is_exact`.
  bool count_is_exact = false;
  double duration_s = 0;
  bool live = false;
  bool seekable = false;
  std::optional<Soundtrack> soundtrack{};
  ColourTags colour_tags{};
  Fields fields = Fields::none;
  double capture_fps = 0;  ///< Of slow motion or a time-lapse that states it.
  Timing timing = Timing::own;
  Orientation orientation{};  ///< By which the first frame was turned upright.
  bool is_deep = false;       ///< Its frames keep their originals of more than 8 bits.
  std::string timecode{};     ///< Of frame 0, such as "10:20:30:05". Empty if unstated.
  Projection projection{};
};

struct LiveStatus {
  bool stalled = false;      ///< Frames have stopped coming, and the source is reconnecting.
  std::int64_t dropped = 0;  ///< Frames that a newer one replaced before they were read.
  double latency_s = 0;      ///< How long the frame last read had waited since its capture.
};

/// A frame counts as being at a time if it is this close, which allows for containers that round to milliseconds.
inline constexpr double time_tolerance_s = 0.0005;

/// A sequence of frames with consecutive numbers. One thread at a time may use it, but info() and live_status() are
/// quick and safe on any thread.
class Source {
 public:
  virtual ~Source() = default;

  /// The count and the duration may improve as more of a file is seen.
  [[nodiscard]] virtual SourceInfo info() const = 0;

  /// The next frame, or the newest one of a live source. Empty at the end, which a live source never reaches.
  /// Throws Error in place of the end if a download broke off.
  virtual std::optional<Frame> read() = 0;

  /// Waits up to `timeout` for a frame or the end. False means that read() would block, as on a live source, a
  /// silent pipe or after a seek, so a loop that must stay responsive calls this first.
  virtual bool wait(std::chrono::milliseconds /*timeout*/) { return true; }

  /// The frame that the next read() is likely to give, if it is decoded already.
  [[nodiscard]] virtual std::optional<Frame> upcoming() const { return std::nullopt; }

  /// The next read() gives frame `index`, with the pixels that playing gives, or nothing if that is past the end.
  /// Throws InputError if the source cannot go there.
  virtual void seek(std::int64_t index) = 0;

  /// Of a source that can seek: the frame from which it decodes in order to reach `index`, as far as it knows.
  [[nodiscard]] virtual std::int64_t decodes_from(std::int64_t index) { return index; }

  /// The first frame whose time is `time_s` or later, which may be past the end. The default assumes a steady rate.
  [[nodiscard]] virtual std::int64_t frame_at(double time_s);

  /// The time of a frame, if the source knows it without decoding.
  [[nodiscard]] virtual std::optional<double> listed_time(std::int64_t /*index*/) { return std::nullopt; }

  [[nodiscard]] virtual LiveStatus live_status() const { return {}; }
};

inline constexpr double least_fps = 0.001, most_fps = 10000;

enum class Decoder : std::uint8_t { cpu, nvdec };

struct SourceOptions {
  double fps = 0;  ///< Of frames that have no times of their own, or the rate to ask of a camera. 0 leaves it open.
  int camera_width = 0;  ///< The size to ask of a camera; 0 leaves the choice to Saccade.
  int camera_height = 0;
  Decoder decoder = Decoder::cpu;  ///< With `nvdec`, frames are in device memory wherever the GPU can decode them.
  int threads = 0;                 ///< For decoding. 0 chooses; 1 also does without the thread that reads ahead.
  bool pinned = false;             ///< Decode into pinned memory. Set it when CUDA tracks.
  bool index_ahead = false;        ///< Count and index a file's frames in the background, for a timeline.
  Warn warn = ignore_warning;
  std::stop_token stop{};  ///< Ends the wait for a silent pipe or download, as if the video ended there.
};

[[nodiscard]] inline Storage host_storage(const SourceOptions& options) {
  return options.pinned ? Storage::pinned : Storage::pageable;
}

/// Opens a video, a folder of images, a TIFF stack, a camera, a stream's URL or "demo". Throws InputError, naming the
/// source and the cause. A camera or a stream may take seconds to open.
[[nodiscard]] std::unique_ptr<Source> open_source(const std::string& name, const SourceOptions& options = {});

/// Whether this is a folder of images or a TIFF stack.
[[nodiscard]] bool holds_stills(const std::filesystem::path& path);

/// The text with the password and stream key of every URL in it replaced by "***".
[[nodiscard]] std::string without_password(std::string text);

}  // namespace saccade
