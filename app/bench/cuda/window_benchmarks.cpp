#include "bench/catalogue.hpp"

#ifdef SACCADE_HAS_WINDOW
#include <numeric>

#include "bench/files.hpp"
#include "bench/timing.hpp"
#include "bench/tracking.hpp"
#include "cuda/interop/gl_objects.hpp"
#include "gui/application.hpp"
#include "io/scratch_folder.hpp"

namespace saccade::bench {
namespace {

using workbench::Clock;
using workbench::Snapshot;

gui::Window open_window() {
  try {
    return gui::Window({.vsync = false, .scale = 1, .size = {1920, 1080}});
  } catch (const Error& error) {
    throw Unavailable(error.what());
  }
}

void require_interop() {
  gui::gl::Uploader uploader(true);
  if (!uploader.has_interop()) throw Unavailable(uploader.obstacle());
}

std::vector<std::uint8_t> screen_pixels(gui::gl::LayerRenderer& renderer, std::shared_ptr<const Snapshot> snapshot) {
  constexpr int side = 256;
  const gui::Rect whole{{}, {side, side}};
  glViewport(0, 0, side, side);
  renderer.draw({std::move(snapshot), whole, whole, {}, {}}, whole.size(), 1);
  std::vector<std::uint8_t> pixels(std::size_t{4} * side * side);
  glReadPixels(0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  return pixels;
}

/// What any hand-over pays: four bytes written by CUDA, and waited for by OpenGL.
Figure time_mapping() {
  const gui::gl::Buffer buffer;
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer.name());
  glBufferData(GL_COPY_WRITE_BUFFER, 4, nullptr, GL_DYNAMIC_COPY);
  cuda::GlObject shared(cuda::GlObject::Kind::buffer, buffer.name());
  const auto word = cuda::make_device_array<std::uint32_t>(1);
  cuda::GlWriter writer;
  return time_steps({[&](int) {
    writer.write(std::array{cuda::GlCopy{{word.get(), 4, 4, 1, 0}, &shared}});
    glFinish();
  }});
}

/// From a frame that CUDA has tracked to textures that are ready to draw.
std::vector<BenchRow> time_pictures() {
  gui::Window window = open_window();
  window.show();
  require_interop();
  const Scene scene({.storage = Storage::pinned});
  const FramePool device(Storage::device);
  std::array<std::shared_ptr<Snapshot>, 2> snapshots;
  for (int i = 0; i < std::ssize(snapshots); ++i) {
    const Frame frame{scene.image(i), i, 0, {}};
    snapshots[i] = std::make_shared<Snapshot>();
    snapshots[i]->picture = {frame, device.copy(frame), Clock::now()};
  }
  gui::gl::LayerRenderer interop(true), host_copy(false);
  const auto time = [&](gui::gl::LayerRenderer& renderer) {
    return time_steps({[&](int step) {
      renderer.load({.snapshot = snapshots[step % 2], .viewport = {}, .picture = {}, .ssd = {}, .templates = {}});
      glFinish();
    }});
  };
  BenchRow row{time(interop), {{"host copy", time(host_copy)}}};
  verify(interop.has_interop(), "interop must last");
  const std::vector<std::uint8_t> first = screen_pixels(interop, snapshots[0]);
  verify(first == screen_pixels(host_copy, snapshots[0]), "both paths must show the same picture");
  verify(first != screen_pixels(interop, snapshots[1]), "a new frame must change the picture");
  row.peers.push_back({"mapping alone", time_mapping()});
  return {row};
}

struct PlayTimes {
  Figure shown;    ///< From one new picture on the screen to the next.
  Figure tracked;  ///< The mean for a frame of the clip, all of which are tracked.
};

/// Plays the first `frames` at `fps`, or with 0 as fast as it can.
PlayTimes play_in_window(const Scene& scene, const std::string& clip, int frames, double fps, bool interop) {
  workbench::Open request;
  request.spec.source = clip;
  request.spec.settings.backend = Backend::cuda;
  for (int target = 0; target < scene.targets(); ++target)
    request.spec.targets.push_back({{}, scene.box(target, 0), false, {}});
  gui::Window window = open_window();
  require_interop();
  workbench::Workbench bench(request);
  std::string complaint;
  gui::Application application(window, std::async(std::launch::deferred, [&]() -> auto& { return bench; }), request,
                               interop, [&](const auto& notice) { complaint = notice.text; });
  application.state().playback.speed = fps / clip_fps;
  application.state().chosen_particles = true;
  application.turn();
  bench.send(project::SetRange{{0, frames - 1}});
  const std::uint64_t play = bench.send(workbench::Play{});
  const auto has_stopped = [&] {
    return application.shown()->requests_handled >= play && !application.shown()->playing;
  };

  std::vector<double> intervals;
  int shown = 0, timed_frames = 0;
  for (Clock::time_point before = Clock::now(); !has_stopped() && complaint.empty() && application.turn();) {
    if (!application.shown()->picture || application.shown()->frame() == shown) continue;
    const int previous = std::exchange(shown, application.shown()->frame());
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<double, std::milli> interval = now - std::exchange(before, now);
    if (previous < clip_unit / 2) continue;
    intervals.push_back(interval.count());
    timed_frames += shown - previous;
  }
  bench.send(workbench::Close{.discard = true});
  verify(interop == (application.display().route == "OpenGL interop"), "the route must last");
  verify(shown == frames - 1 && timed_frames > 0, complaint.empty() ? "the clip must play to its end" : complaint);
  for (int frame = 0; frame < frames; ++frame) {
    verify_tracks(application.shown()->document.observations_at(frame), scene, frame);
  }
  return {summarise(intervals), {std::reduce(intervals.begin(), intervals.end()) / timed_frames}};
}

std::vector<BenchRow> time_playing() {
  constexpr int units = 5;
  const Scene scene({.size = {3840, 2160}, .targets = 16});
  const ScratchFolder folder;
  write_clip(scene, units, folder / "clip.mp4");
  const auto shown = [&](bool interop) {
    return play_in_window(scene, folder / "clip.mp4", units * clip_unit / 2, 60, interop).shown;
  };
  const auto tracked = [&](bool interop) {
    return play_in_window(scene, folder / "clip.mp4", units * clip_unit, 0, interop).tracked;
  };
  return {{.figure = shown(true), .peers = {{"host copy", shown(false)}}, .part = "shown"},
          {.figure = tracked(true), .peers = {{"host copy", tracked(false)}}, .part = "tracked"}};
}

}  // namespace

Benchmarks cuda_window_benchmarks() {
  return {{"cuda/window/interop", "A 1080p NV12 frame from CUDA into OpenGL's textures", time_pictures},
          {"cuda/window/4k",
           "A frame of 4K H.264 with 16 targets in the window: shown at 60 fps, tracked at full speed", time_playing}};
}

}  // namespace saccade::bench
#else
saccade::bench::Benchmarks saccade::bench::cuda_window_benchmarks() { return {}; }
#endif
