// The part of a run that learns which targets its detections have led to.
#include <fmt/format.h>

#include <cmath>

#include "core/regions.hpp"
#include "io/outputs.hpp"
#include "run/detections.hpp"
#include "run/outputs.hpp"
#include "run/run.hpp"

namespace saccade {
namespace {

/// Of the boxes round the point, the one whose centre is nearest.
TargetId target_at(const TargetRequest& point, const project::Document& document, Source& source) {
  const Click& click = point.prompt->clicks.front();
  const int frame = project::frame_number(point.start, source);
  std::vector<Observation> rows = document.observations_at(frame);
  std::erase_if(rows, [&](const Observation& row) { return shared_area(row.box(), {click.x, click.y, 1, 1}) <= 0; });
  if (rows.empty()) throw InputError(fmt::format("no target is at {},{} on frame {}", click.x, click.y, frame));
  return std::ranges::min(rows, {},
                          [&](const Observation& row) {
                            return std::hypot(row.geometry.centre().x - click.x, row.geometry.centre().y - click.y);
                          })
      .id;
}

}  // namespace

void Run::take_found() {
  if (!plan_.finds) return;
  if (document().targets.size() == plan_.targets.size()) {
    const char* outcome = plan_.styling.hides_new_targets() && plan_.targets.empty() ? "nobody is hidden: " : "";
    spec_.warn({outcome, "no detection has lasted long enough, and scored enough, to start a target; see ",
                Option{"--min-score"}});
  }
  for (const auto& [id, target] : document().targets) {
    plan_.targets[id] = target.name;
    std::erase(plan_.classes, target.name);
  }
  const std::vector<std::filesystem::path> files = output_files(spec_, plan_.ids());
  check_outputs(files, source().info().name, spec_.masks);
  check_against_inputs(files, spec_, plan_.styling);

  TargetNames names = plan_.targets;
  if (const auto& point = spec_.styling_point) names[target_at(*point, document(), frames_.source())] = point->name;
  const Styling styling = styling_with(plan_.classes, spec_, names);
  check_styling(spec_, styling, plan_.targets);
  if (styling == plan_.styling) return;
  if (!spec_.save.empty() && std::ssize(styling.own) > max_targets) {
    throw OptionError(fmt::format("a project can leave up to {} targets out of its style, so do without ", max_targets),
                      Option{"--save"});
  }
  plan_.styling = styling;
  executor_.apply(project::SetStyling{styling}, frames_);
  // Nothing has been fed to the sinks, which were opened before the tracking in order to refuse early.
  std::erase(sinks_.all, &summary_);
  for (const std::unique_ptr<Sink>& sink : file_sinks_) std::erase(sinks_.all, sink.get());
  recording_ = nullptr;
  file_sinks_.clear();
  open_sinks();
}

}  // namespace saccade
