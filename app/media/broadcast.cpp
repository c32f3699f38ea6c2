#include "media/broadcast.hpp"

#include <list>
#include <thread>

#include "media/depth/tone_map.hpp"
#include "media/live/live_source.hpp"
#include "media/recording/canvas.hpp"
#include "media/recording/composer.hpp"
#include "media/recording/encoder.hpp"
#include "media/recording/reframing.hpp"
#include "media/recording/video_writer.hpp"
#include "media/sending/letterbox.hpp"
#include "media/sending/virtual_camera.hpp"

namespace saccade {
namespace {

class StreamConnection final : public OutletConnection<SentPicture> {
 public:
  StreamConnection(const RecordOptions& options, const SourceInfo& pictures) : writer_(options, pictures) {}

  void send(const SentPicture& picture) override {
    writer_.write(writer_.converted(picture.canvas, scaler_), picture.times);
  }
  void finish() override { writer_.finish(); }

 private:
  av::VideoWriter writer_;
  av::Scaler scaler_;
};

/// What every receiver takes: 8 bits, and no fields.
SourceInfo as_sent(SourceInfo source, bool has_sound) {
  source.live = true;
  source.is_deep = false;
  source.fields = Fields::none;
  if (!(source.fps > 0)) source.fps = 30;
  if (is_hdr(source.colour_tags)) source.colour_tags = {AVCOL_PRI_BT709, AVCOL_TRC_BT709};
  if (!has_sound) source.soundtrack.reset();
  return source;
}

/// Throws InputError for what no further try would mend.
Outlet<SentPicture>::Connect connector(const Receiver& receiver, RecordOptions options, const SourceInfo& pictures) {
  if (receiver.kind == Receiver::Kind::camera)
    return virtual_camera_connector(receiver.address, pictures, options.camera_driver);
  options.path = receiver.address;
  options.warn = ignore_warning;  // Or each try would say the same.
  std::ignore = av::open_encoder(options, pictures, ColourMatrix::bt709, ColourRange::limited, av::Muxer(options.path));
  return [=](const std::stop_token& stop) mutable {
    options.stop = stop;
    return std::make_unique<StreamConnection>(options, pictures);
  };
}

}  // namespace

class Broadcast::Painter {
 public:
  struct Item {
    Frame frame;
    std::vector<Observation> tracks;
    MotionMarks marks;
    std::shared_ptr<const Take> take;
    Framing direction;
  };

  Painter(std::span<const Receiver> receivers, const RecordOptions& options, const SourceInfo& source,
          bool by_wall_clock)
      : source_(as_sent(source, !by_wall_clock)),
        sent_(as_framed(source_, options.styling)),
        by_wall_clock_(by_wall_clock),
        warn_(options.warn),
        canvases_(false, source.fields) {
    restyle(options.styling);
    constexpr std::size_t backlog = 3;
    for (const Receiver& receiver : receivers)
      outlets_.emplace_back(receiver.name, backlog, connector(receiver, options, sent_), warn_);
    thread_ = std::thread([this] { run(); });
  }
  ~Painter() { finish(); }

  void push(Item item) { queue_.push(std::move(item)); }

  void finish() {
    queue_.close();
    if (thread_.joinable()) thread_.join();
    for (Outlet<SentPicture>& outlet : outlets_) outlet.finish();
  }

  [[nodiscard]] std::vector<OutletStatus> status() const {
    std::vector<OutletStatus> all;
    for (const Outlet<SentPicture>& outlet : outlets_) all.push_back(outlet.status());
    return all;
  }

 private:
  void run() {
    constexpr std::chrono::milliseconds between_repeats(100);
    std::string fault;
    for (;;) {
      while (by_wall_clock_ && !queue_.wait(between_repeats)) send();
      const std::optional<Item> item = queue_.pop();
      if (!item) return;
      try {
        paint(*item);
      } catch (const std::exception& error) {
        if (std::exchange(fault, error.what()) != error.what())
          warn_(fmt::format("the picture that is sent stands still: {}", fault));
      }
    }
  }

  void restyle(const Styling& styling) {
    composer_.reset();
    require_pin_images(styling);
    composer_.emplace(styling, source_, false);
    styling_ = styling;
  }

  void paint(const Item& item) {
    if (std::exchange(take_, item.take) != item.take) {
      if (!composer_ || take_->styling != styling_) restyle(take_->styling);
      composer_->start_from(take_->sure, take_->sure);
      for (const auto& [id, quad, frame] : take_->views) composer_->keep_view(id, canvases_.shared(frame), quad);
    }
    if (!composer_) return;
    const Frame& frame = item.frame;
    composer_->direct(item.direction);
    composer_->see(frame.time_s, item.tracks);
    if (queue_.peek()) return;  // Its rows count, but a newer picture is waiting.
    const bool paints = composer_->paints() || !item.marks.empty();
    const YuvPicture canvas =
        composer_->compose(paints ? canvases_.fresh(frame) : canvases_.shared(frame), 0, item.marks);
    const double stretch = as_framed(source_, styling_).pixel_aspect / sent_.pixel_aspect;
    last_ = {letterboxed(canvas, stretch, {sent_.width, sent_.height}, pool_),
             {{}, frame.index, frame.time_s, {}, frame.sound_time_s}};
    send();
  }

  void send() {
    if (!last_) return;
    if (by_wall_clock_) last_->times.time_s = wall_time_s();
    for (Outlet<SentPicture>& outlet : outlets_) outlet.push(*last_);
  }

  SourceInfo source_;
  SourceInfo sent_;
  bool by_wall_clock_;
  Warn warn_;
  CanvasMaker canvases_;
  FramePool pool_;
  std::shared_ptr<const Take> take_;
  Styling styling_;
  std::optional<Composer> composer_;  ///< Empty if the styling cannot be drawn.
  std::optional<SentPicture> last_;
  std::list<Outlet<SentPicture>> outlets_;
  Channel<Item> queue_{16, WhenFull::drop_oldest};
  std::thread thread_;
};

Broadcast::Broadcast(std::span<const Receiver> receivers, const RecordOptions& options, const SourceInfo& source,
                     bool by_wall_clock)
    : painter_(std::make_unique<Painter>(receivers, options, source, by_wall_clock)) {}

Broadcast::~Broadcast() = default;

void Broadcast::write(const Frame& frame, std::vector<Observation> tracks, MotionMarks marks,
                      std::shared_ptr<const Take> take, const Framing& direction) {
  painter_->push({frame, std::move(tracks), std::move(marks), std::move(take), direction});
}

void Broadcast::finish() { painter_->finish(); }

std::vector<OutletStatus> Broadcast::status() const { return painter_->status(); }

}  // namespace saccade
