#include "support/clips.hpp"

#include <cmath>
#include <random>
#include <stdexcept>

namespace saccade::test {
namespace {

std::string run_tool(const ScratchFolder& folder, const std::string& command) {
  const Outcome outcome = run(words(command), {}, folder.path());
  if (outcome.status == 0 && outcome.err.empty()) return outcome.out;
  throw std::runtime_error("'" + command + "' gave status " + std::to_string(outcome.status) + ": " + outcome.err);
}

/// Appends one plane of every frame to `frames`; `shrink` is 1 for luma and 2 for chroma.
void add_plane(std::vector<std::string>& frames, int shrink, std::mt19937& random) {
  const int width = SlidingClip::width / shrink;
  std::string ground(static_cast<std::size_t>(width) * SlidingClip::height / shrink, static_cast<char>(128));
  for (int i = 0; shrink == 1 && i < std::ssize(ground); ++i) {
    const auto [y, x] = std::div(i, width);
    ground[i] = static_cast<char>(
        std::lround(125 + 25 * std::sin(x * 0.11 + 2 * std::sin(y * 0.07)) + 20 * std::sin(y * 0.17 + x * x * 2e-4)));
  }
  constexpr int patches = 6;
  std::string shades(patches * patches, 0);
  for (char& shade : shades) shade = static_cast<char>(shrink == 1 ? 50 + random() % 150 : 100 + random() % 56);

  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    const Box box = SlidingClip::box(static_cast<std::int64_t>(frame));
    const int side = static_cast<int>(box.width) / shrink;
    const std::size_t corner = frames[frame].size() + static_cast<int>(box.y * width + box.x) / shrink;
    frames[frame] += ground;
    for (int i = 0; i < side * side; ++i) {
      const auto [y, x] = std::div(i, side);
      frames[frame][corner + y * width + x] = shades[y * patches / side * patches + x * patches / side];
    }
  }
}

void write_raw_clip(const std::string& path) {
  std::vector<std::string> frames(SlidingClip::frames, "FRAME\n");
  std::mt19937 random(1);
  for (const int shrink : {1, 2, 2}) add_plane(frames, shrink, random);
  std::string bytes = "YUV4MPEG2 W320 H240 F30:1 Ip A1:1 C420mpeg2\n";
  for (const std::string& frame : frames) bytes += frame;
  write_bytes(path, bytes);
}

}  // namespace

std::string ffmpeg(const ScratchFolder& folder, const std::string& arguments) {
  return run_tool(folder, "ffmpeg -nostdin -v error -y " + arguments);
}

std::string ffprobe(const ScratchFolder& folder, const std::string& arguments) {
  return run_tool(folder, "ffprobe -v error -of default=nokey=1:noprint_wrappers=1 " + arguments);
}

std::string write_sliding_clip(const ScratchFolder& folder, const std::string& name, const std::string& arguments) {
  if (!std::filesystem::exists(folder / "sliding.y4m")) write_raw_clip(folder / "sliding.y4m");
  const bool names_codec = arguments.find("-c:v") != std::string::npos;
  const std::string h264 = names_codec ? "" : " -c:v libx264 -preset superfast -crf 16 -g 25";
  ffmpeg(folder, "-i sliding.y4m " + arguments + h264 + " " + name);
  return folder / name;
}

}  // namespace saccade::test
