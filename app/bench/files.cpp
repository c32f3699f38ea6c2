#include "bench/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "bench/timing.hpp"
#include "io/scratch_folder.hpp"
#include "media/libav/demuxer.hpp"
#include "media/recorder.hpp"
#include "media/recording/muxer.hpp"

namespace saccade::bench {
namespace {

void encode_unit(const Scene& scene, const std::filesystem::path& path) {
  SourceInfo source;
  source.width = scene.image(0).width;
  source.height = scene.image(0).height;
  source.fps = clip_fps;
  Recorder recorder(
      {.path = path, .styling = usual_styling(RecordStyle::clean), .encoder_options = fmt::format("g={}", clip_unit)},
      source);
  for (int step = 0; step < clip_unit; ++step) {
    recorder.write({scene.image(step), step, static_cast<double>(step) / clip_fps, {}}, {});
  }
  recorder.finish();
}

pid_t spawn_silently(std::vector<std::string>& command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments.front(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Unavailable(fmt::format("cannot run {}: {}", command.front(), std::strerror(error)));
  return child;
}

double in_milliseconds(const timeval& time) { return 1e3 * time.tv_sec + 1e-3 * time.tv_usec; }

}  // namespace

void write_clip(const Scene& scene, int units, const std::filesystem::path& path) {
  const ScratchFolder folder;
  encode_unit(scene, folder / "unit.mp4");
  const auto open_unit = [&] { return av::Demuxer(av::file_url(folder / "unit.mp4"), av::Demuxer::Content::video); };
  av::Muxer muxer(path);
  muxer.create_file();
  AVStream& stream = muxer.add_stream();
  av::check(avcodec_parameters_copy(stream.codecpar, open_unit().stream().codecpar), "write a clip");
  muxer.start();
  for (int repeat = 0; repeat < units; ++repeat) {
    av::Demuxer unit = open_unit();
    const AVRational time_base = unit.stream().time_base;
    const std::int64_t start = av_rescale_q(repeat * clip_unit, {1, clip_fps}, time_base);
    while (AVPacket* packet = unit.read()) {
      packet->pts += start;
      packet->dts += start;
      packet->duration = av_rescale_q(1, {1, clip_fps}, time_base);  // Without one, the last frame would never show.
      muxer.write(*packet, time_base, stream);
    }
  }
  muxer.finish();
}

ProcessTimes run_program(std::vector<std::string> command) {
  int status = -1;
  rusage usage{};
  const double wall_ms = milliseconds_of([&] {
    const pid_t child = spawn_silently(command);
    while (wait4(child, &status, 0, &usage) < 0 && errno == EINTR) continue;
  });
  if (status != 0) throw Error(fmt::format("{} did not end with success", command.front()));
  return {wall_ms, in_milliseconds(usage.ru_utime) + in_milliseconds(usage.ru_stime)};
}

}  // namespace saccade::bench
