#include <unistd.h>

#include <fstream>

#include "bench/catalogue.hpp"
#include "bench/live_receivers.hpp"
#include "bench/tracking.hpp"
#include "media/live/live_source.hpp"
#include "media/plane_mat.hpp"
#include "run/run.hpp"

namespace saccade::bench {
namespace {

constexpr int live_fps = 30, live_warm_up = live_fps;

// A grey band above the target says which step a frame is. At twice the size it crosses `stamp_in_picture`, where a
// picture that did not follow the target would have sky.
constexpr int stamps = 100;
const cv::Range stamped_rows(300, 370);
constexpr std::size_t stamp_in_picture = 130 * 1920 + 960;

int grey_of_step(int step) { return 2 * (step % stamps); }
int stamp_of_luma(int luma) { return cvRound((luma - 16) * 255.0 / 219 / 2); }

double resident_megabytes() {
  double pages = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> pages >> resident;
  return resident * getpagesize() / 1e6;
}

/// Shows a scene as a camera would, in BGR, and notes when each frame arrived.
class SceneFeed final : public Feed {
 public:
  SceneFeed(const Scene& scene, Storage storage, std::span<std::atomic<double>> arrivals)
      : pool_(storage), arrivals_(arrivals) {
    for (int step = 0; step < Scene::distinct_frames; ++step) pictures_.push_back(scene.bgr(step));
  }

  [[nodiscard]] SourceInfo info() const override {
    return {"scene", {}, pictures_[0].cols, pictures_[0].rows, 1, live_fps};
  }

  /// The frames stay at the first step until the run has tracked one, however long that takes.
  void start() { is_started_ = true; }

  std::optional<Frame> read(const std::stop_token& stop) override {
    pause_for(start_s_ + static_cast<double>(tick_++) / live_fps - wall_time_s(), stop);
    if (is_started_) ++step_;
    const cv::Mat& picture = pictures_[Scene::frame_at(step_)];
    Frame frame = pool_.make({.width = picture.cols, .height = picture.rows, .format = PixelFormat::bgr});
    const cv::Mat pixels = plane_mat(frame.image, 0);
    picture.copyTo(pixels);
    pixels.rowRange(stamped_rows) = cv::Scalar::all(grey_of_step(step_));
    frame.time_s = static_cast<double>(step_) / live_fps;
    if (step_ < std::ssize(arrivals_)) arrivals_[step_] = wall_time_s();
    return frame;
  }

  void reconnect(const std::stop_token& /*stop*/) override {}

 private:
  std::vector<cv::Mat> pictures_;
  FramePool pool_;
  std::span<std::atomic<double>> arrivals_;
  std::atomic<bool> is_started_ = false;
  double start_s_ = wall_time_s();
  int tick_ = 0;
  int step_ = 0;
};

/// Notes which step of the scene each frame was, since a live source numbers only those that are tracked.
struct LiveSteps final : Sink {
  const Scene& scene;
  SceneFeed& feed;
  std::vector<int> steps;
  std::vector<double> megabytes;  ///< Once a second.

  LiveSteps(const Scene& shown, SceneFeed& by) : scene(shown), feed(by) {}

  void add(const Frame& frame, std::span<const Observation> rows) override {
    feed.start();
    steps.push_back(static_cast<int>(std::lround(frame.sound_time_s * live_fps)));
    verify_tracks(rows, scene, steps.back());
    if (steps.back() / live_fps > std::ssize(megabytes)) megabytes.push_back(resident_megabytes());
  }
};

/// Of the first third of the samples, and of the last.
std::pair<Figure, Figure> early_and_late(const std::vector<double>& samples) {
  const auto third = std::max<std::ptrdiff_t>(std::ssize(samples) / 3, 1);
  return {summarise({samples.begin(), samples.begin() + third}), summarise({samples.end() - third, samples.end()})};
}

/// From the time at which each of `steps` was received.
BenchRow delay_row(const char* part, std::span<const int> steps, std::span<const double> times,
                   std::span<const std::atomic<double>> arrivals) {
  std::vector<double> delays;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i] >= live_warm_up && steps[i] < std::ssize(arrivals))
      delays.push_back(1000 * (times[i] - arrivals[steps[i]]));
  }
  verify(!delays.empty(), "tracking must keep up with some frames");
  const auto [early, late] = early_and_late(delays);
  return {.figure = summarise(delays),
          .note = fmt::format("{} of {} frames; from the first third to the last, the median went {:.2f} to {:.2f} and "
                              "p99 {:.2f} to {:.2f}",
                              delays.size(), arrivals.size() - live_warm_up, early.median, late.median,
                              early.p99.value(), late.p99.value()),
          .part = part};
}

BenchRow camera_row(const PictureTimer& camera, std::span<const int> tracked,
                    std::span<const std::atomic<double>> arrivals) {
  std::vector<int> steps;
  std::vector<double> times;
  auto step = tracked.begin();
  for (const auto& [time_s, luma] : camera.taken()) {
    step = std::find_if(step, tracked.end(), [stamp = stamp_of_luma(luma)](int one) { return one % stamps == stamp; });
    verify(step != tracked.end(), "each picture must follow the target, in the order of the frames");
    steps.push_back(*step++);
    times.push_back(time_s);
  }
  BenchRow row = delay_row("camera", steps, times, arrivals);
  row.note += "; a copy by the kernel into memory stands in for v4l2loopback";
  return row;
}

std::vector<BenchRow> live_delays(Backend backend, int seconds) {
  std::vector<std::atomic<double>> arrivals(live_warm_up + seconds * live_fps);
  const Scene scene({});
  DatagramTimer bundles(2 * arrivals.size());
  const auto camera = std::make_shared<PictureTimer>(2 * arrivals.size(), stamp_in_picture);
  RunSpec spec{.source = "scene", .settings = {.backend = backend, .tuning = {}}};
  spec.fovea.mode = FoveaMode::off;
  spec.targets = {{{}, scene.box(0, 0), false, {}}};
  spec.styling = [](const Styling& /*stored*/, const TargetNames& /*targets*/) {
    return Styling{.effect = usual_effect(RecordStyle::follow), .framing = {.aspect = 16.0 / 9, .zoom = 2}};
  };
  spec.osc = {bundles.address()};
  spec.receivers = {{Receiver::Kind::camera, "", "the camera"}};
  spec.record.camera_driver = camera;
  auto feed =
      std::make_unique<SceneFeed>(scene, backend == Backend::cuda ? Storage::pinned : Storage::pageable, arrivals);
  LiveSteps tracked(scene, *feed);
  Run run(spec, project::new_project(make_live_source(std::move(feed), ignore_warning), spec));
  run.add_sink(tracked);
  run.execute(
      [&](std::int64_t, std::int64_t) { return tracked.steps.empty() || tracked.steps.back() < std::ssize(arrivals); });

  const std::vector<double> heard = bundles.times();
  verify(heard.size() == tracked.steps.size(), "each tracked frame must give one bundle");
  const auto [early, late] = early_and_late(tracked.megabytes);
  return {delay_row("osc", tracked.steps, heard, arrivals),
          camera_row(*camera, tracked.steps, arrivals),
          {.figure = {late.median - early.median},
           .note = fmt::format("resident memory went from {:.1f} MB in the first third to {:.1f} in the last",
                               early.median, late.median),
           .unit = "MB",
           .part = "growth"}};
}

}  // namespace

Benchmarks live_benchmarks(Backend backend, int seconds) {
  return {{backend == Backend::cuda ? "cuda/live" : "cpu/live",
           "From a 1080p frame's arrival, at 30 fps, to its OSC bundle and to its followed picture in a virtual camera",
           [=] { return live_delays(backend, seconds); }}};
}

}  // namespace saccade::bench
