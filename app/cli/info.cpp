#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <saccade/cuda_status.hpp>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/cpu/cores.hpp"
#include "core/segmentation/parameters.hpp"
#include "fovea/model_choice.hpp"
#include "io/text.hpp"
#include "media/cameras.hpp"
#include "media/codecs.hpp"
#include "options/run_options.hpp"

#ifdef SACCADE_HAS_WINDOW
#include "gui/interop_status.hpp"
#endif

namespace saccade::cli {
namespace {

void print_field(std::string_view name, std::string_view value) {
  print_output(fmt::format("{:<10}{}\n", name, printable(value)));
}

std::string interop_status() {
#ifdef SACCADE_HAS_WINDOW
  return gui::interop_status();
#else
  return "none: this build has no window";
#endif
}

void print_camera(const Camera& camera) {
  print_field("camera", fmt::format("camera:{}  {}", camera.number, camera.name));
  if (!camera.fault.empty()) print_field("", "  " + camera.fault);
  std::map<std::string, std::vector<std::string>> sizes;
  for (const CameraMode& mode : camera.modes) {
    sizes[mode.format].push_back(fmt::format("{}x{}@{:.4g}", mode.width, mode.height, mode.fps));
  }
  for (const auto& [format, list] : sizes) print_field("", fmt::format("  {}  {}", format, fmt::join(list, " ")));
}

/// What `--fovea auto` would do, and why.
std::string fovea_status(const ModelLocation& model, Backend backend) try {
  static_cast<void>(model.open());
  return backend == Backend::cuda
             ? fmt::format("on, and sparse for over {} targets", segmentation::parameters::gpu_passes)
             : "sparse";
} catch (const InputError& error) {
  return fmt::format("off: {}", error.what());
}

int run_info(const ModelLocation& model) {
  const CudaStatus cuda = cuda_status();
  print_field("version", SACCADE_VERSION);
  print_field("gpu", cuda.available ? cuda.detail : "none: " + cuda.detail);
  print_field("backend", cuda.available ? "cuda" : fmt::format("cpu ({} threads)", cpu::usable_cores()));
  print_field("fovea", fovea_status(model, cuda.available ? Backend::cuda : Backend::cpu));
  print_field("model", model.has_file() ? model.folder().string() : "none");
  print_field("interop", interop_status());

  const std::vector<Camera> cameras = list_cameras();
  if (cameras.empty()) print_field("camera", "none");
  for (const Camera& camera : cameras) print_camera(camera);

  const Codecs codecs = available_codecs();
  print_field("ffmpeg", codecs.ffmpeg_version);
  print_field("decoders", fmt::format("{} ({} in all)", fmt::join(codecs.decoders, " "), codecs.decoder_count));
  if (cuda.available) print_field("nvdec", fmt::format("{} (where the card has them)", fmt::join(codecs.nvdec, " ")));
  print_field("encoders", fmt::format("{}", fmt::join(codecs.encoders, " ")));
  return 0;
}

}  // namespace

void add_info_command(const Command& program) {
  const auto model = std::make_shared<ModelLocation>();
  const Command command =
      program.subcommand("info", "Show the version, GPU, backend, fovea, interop, cameras and codecs");
  add_model_option(command, *model);
  command.on_run([model] { return run_info(*model); });
}

}  // namespace saccade::cli
