#include "run/detections.hpp"

#include <fmt/format.h>

#include <ranges>

#include "run/detectors.hpp"

namespace saccade {

void check_finding(const RunSpec& spec) {
  if (project::is_project(spec.source) || !spec.import.empty()) {
    throw OptionError(Option{spec.detect.empty() ? "--detections" : "--detect"}, " does not go with a project or ",
                      Option{"--import"});
  }
  // Making the detector says what is missing.
  if (!spec.detect.empty() && !spec.detector && !has_models_for(spec.detect, spec.fovea.model))
    static_cast<void>(make_detector(spec.detect, spec.fovea.model, {.backend = Backend::cpu, .tuning = {}}));
}

DetectionTable read_detections(const RunSpec& spec, project::FrameStore& frames) {
  if (!frames.source().info().seekable) throw OptionError(Option{"--detections"}, " needs a source that is a file");
  DetectionTable table = load_detections(spec.detections);
  if (const int last = frames.find_last(); !table.empty() && table.rbegin()->first > last) {
    throw InputError(fmt::format("{} has a detection on MOT's frame {}, but the source has {} frames",
                                 spec.detections.string(), table.rbegin()->first + 1, last + 1));
  }
  return table;
}

std::vector<project::Command> detect_commands(const DetectionTable& table, const RunSpec& spec,
                                              const Styling& styling) {
  project::Detect blank{interval_of(table), spec.min_score};
  blank.is_eager = styling.hides_new_targets();
  std::vector<project::Command> commands;
  std::size_t count = 0;
  for (const auto& [frame, detections] : table) {
    for (const Detection& detection : detections) {
      if (count++ % project::Detect::max_rows == 0) commands.emplace_back(blank);
      std::get<project::Detect>(commands.back()).rows.emplace_back(frame, detection);
    }
  }
  return commands;
}

bool spares_fovea(const RunSpec& spec) {
  return spec.finds() && spec.targets.empty() && spec.fovea.mode == FoveaMode::automatic &&
         spec.fovea_need().by.empty();
}

Styling styling_with(std::span<const std::string> classes, const RunSpec& spec, TargetNames targets, bool is_final) {
  TargetId id = first_unfound_id;
  for (const std::string& name : classes) targets[id++] = name;
  if (spec.styling_point && std::ranges::count(targets | std::views::values, spec.styling_point->name) == 0)
    targets[id] = spec.styling_point->name;
  Styling styling = styling_for(spec, {}, targets);
  if (is_final && styling.own.lower_bound(first_unfound_id) != styling.own.end()) {
    throw OptionError("of found targets, ", Option{"--except"}, " can name only ids here, and ", Option{"--only"},
                      " none; a class or a point needs 'saccade track' and a source that is a file");
  }
  styling.own.erase(styling.own.lower_bound(first_unfound_id), styling.own.end());
  if (styling.framing.target >= first_unfound_id) styling.framing.target = 0;
  return styling;
}

}  // namespace saccade
