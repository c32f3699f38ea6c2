#include <fmt/format.h>

#include "bench/catalogue.hpp"
#include "bench/files.hpp"
#include "bench/timing.hpp"
#include "io/scratch_folder.hpp"
#include "io/text_file.hpp"

namespace saccade::bench {
namespace {

BenchRow with_moving_camera(cv::Size size, int units) {
  const ScratchFolder folder;
  const Scene scene({.size = size, .target_size = {size.height / 18 * 2, size.height / 18 * 2}});
  write_clip(scene, units, folder / "clip.mp4");
  const Box box = scene.box(0, 0);
  const auto time_a_frame = [&](std::vector<std::string> command) {
    command.insert(command.begin(), {std::filesystem::read_symlink("/proc/self/exe"), "track", folder / "clip.mp4",
                                     "--backend=cpu", "--fovea=off", "--out", folder / "tracks.csv",
                                     fmt::format("--box={},{},{},{}", box.x, box.y, box.width, box.height)});
    return run_program(std::move(command)).wall_ms / (units * clip_unit);
  };
  // The two take turns, so that both meet the same load.
  constexpr int rounds = 5;
  std::vector<double> with(rounds), without(rounds);
  for (int round = 0; round < rounds; ++round) {
    without[round] = time_a_frame({});
    with[round] = time_a_frame({"--moving-camera", "--measures", folder / "measures.csv"});
  }
  verify(read_text_file(folder / "measures.csv", 16).find(",,") == std::string::npos, "every frame must be measured");
  return {summarise(with), {{"tracking alone", summarise(without)}}, {}, "ms", fmt::format("{}p", size.height)};
}

}  // namespace

Benchmarks measure_benchmarks() {
  return {{"cpu/camera", "A frame of a whole 'saccade track --moving-camera --measures' process",
           [] { return std::vector{with_moving_camera({640, 360}, 8), with_moving_camera({1920, 1080}, 3)}; }}};
}

}  // namespace saccade::bench
