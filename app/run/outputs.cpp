#include "run/outputs.hpp"

#include <unistd.h>

#include "document/gaps.hpp"
#include "formats/mask_files.hpp"
#include "io/outputs.hpp"
#include "media/cameras.hpp"

namespace saccade {
namespace {

void check_receivers(const RunSpec& spec) {
  if (spec.pipes_video() && spec.out.path == "-")
    throw OptionError(Option{"--record"}, " and ", Option{"--out"}, " cannot share standard output");
  if (spec.pipes_video() && isatty(STDOUT_FILENO) != 0)
    throw InputError("standard output is a terminal; pipe the video into a program, such as 'ffplay -'");
  const std::optional<int> camera = camera_number(spec.source);
  for (const Receiver& receiver : spec.receivers) {
    const bool is_camera = receiver.kind == Receiver::Kind::camera;
    if (is_camera ? camera && camera == camera_number(receiver.address)
                  : receiver.address == spec.source && spec.source != "-")
      refuse_output(receiver.name, "it is the source");
  }
}

}  // namespace

std::vector<std::filesystem::path> output_files(const RunSpec& spec, std::span<const TargetId> targets) {
  TrackFileOptions tracks = spec.out;
  tracks.several_targets = targets.size() > 1 || spec.finds();
  std::vector<std::filesystem::path> files;
  if (!tracks.path.empty()) files = track_files(tracks, targets);
  files.insert(files.end(), {spec.record.path, spec.record.review, spec.save, spec.measures.measures,
                             spec.measures.summary, spec.measures.plot});
  std::erase(files, "");
  return files;
}

void check_against_inputs(std::span<const std::filesystem::path> outputs, const RunSpec& spec, const Styling& styling) {
  std::vector<std::filesystem::path> inputs{spec.lens, spec.detections, styling.effect.image};
  for (const auto& [id, effect] : styling.own) inputs.emplace_back(effect.image);
  for (const std::filesystem::path& input : inputs) {
    for (const std::filesystem::path& output : outputs) {
      if (std::error_code unknown; std::filesystem::equivalent(input, output, unknown))
        refuse_output(output, "the run reads it");
    }
  }
}

std::vector<OutputClaim> claim_outputs(const RunSpec& spec, const std::string& source, const Styling& styling,
                                       std::span<const TargetId> targets) {
  const std::vector<std::filesystem::path> files = output_files(spec, targets);
  check_receivers(spec);
  if (spec.out.path == "-" || spec.pipes_video()) check_standard_output(files, source);
  check_outputs(files, source, spec.masks);
  check_against_inputs(files, spec, styling);
  if (project::is_project(spec.source)) {
    check_outputs(std::array{plain_file(spec.out), spec.record.path, spec.record.review, spec.measures.measures,
                             spec.measures.summary, spec.measures.plot},
                  spec.source, spec.masks);
  }
  std::vector<OutputClaim> claims;
  // First, since other outputs may lie in that folder.
  if (!spec.masks.empty()) claims.push_back(prepare_mask_folder(spec.masks, source));
  claims.emplace_back(files);
  return claims;
}

int feed_tracked_frames(const project::Document& document, Sink& sink, int first) {
  int last = document.range.first - 1;
  project::for_each_tracked_frame(document, [&](int frame, std::span<const Observation> rows) {
    if (frame >= first) sink.add_without_picture(frame, rows);
    last = frame;
  });
  return last;
}

}  // namespace saccade
