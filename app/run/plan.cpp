#include "run/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/checks.hpp"
#include "document/spreading.hpp"
#include "media/demo_scene.hpp"
#include "run/detections.hpp"
#include "run/importing.hpp"
#include "run/searched.hpp"

namespace saccade {
namespace {

using project::Follow;

class Planner {
 public:
  Planner(const RunSpec& spec, const project::Project& project, project::FrameStore& frames)
      : spec_(spec), project_(project), frames_(frames), source_(frames.source().info()) {}

  Plan plan(Backend backend) {
    plan_range();
    gather_detections();
    gather_targets();
    plan_styling();
    plan_.both_ways = spec_.both_ways || (source_.seekable && spec_.tracks_both_ways(plan_.styling));
    plan_.only_converts =
        !spec_.is_interactive && !spec_.import.empty() && spec_.targets.empty() && !spec_.track_on && !plan_.both_ways;
    plan_fovea(backend);
    plan_measuring();
    note_timing();
    // A velocity depends on the rows after it, so it is drawn once all are tracked.
    const bool draws = plan_.measuring.drawing.any() && spec_.records();
    plan_.is_single_pass = !spec_.is_interactive && !replays_ && spec_.import.empty() && !plan_.both_ways && !draws &&
                           corrected_.empty() && !(plan_.finds && source_.seekable);
    if (!spec_.detect.empty()) add(project::Find{spec_.detect, spec_.detect_every, spec_.min_score});
    if (!plan_.is_single_pass) plan_tracking();
    return std::move(plan_);
  }

 private:
  void add(project::Command command) { plan_.commands.push_back(std::move(command)); }
  [[nodiscard]] Warn keep_notice() {
    return [this](const Message& notice) { plan_.notices.push_back(notice); };
  }
  void add_imports() { std::ranges::move(imports_, std::back_inserter(plan_.commands)); }

  [[nodiscard]] int frame_of(const Position& position) const {
    return project::frame_number(position, frames_.source());
  }
  [[nodiscard]] int start_of(const TargetRequest& target) const {
    return target.has_start ? frame_of(target.start) : plan_.range.first;
  }

  void plan_fovea(Backend backend) {
    const FoveaNeed need = spec_.fovea_need();
    if (spec_.mattes && spec_.masks.empty()) throw OptionError(Option{"--mattes"}, " needs ", Option{"--masks"});
    const bool has_no_use = plan_.has_only_surfaces() && !spec_.is_interactive;
    if (has_no_use && !spec_.masks.empty())
      throw OptionError(Option{"--masks"}, " needs a box or a point, since quads and markers have no masks");
    if (replays_ && !spec_.is_interactive) return check_fovea_of_replay(backend);
    // In the window a project keeps its own choice, unless the person has made another.
    if (replays_ && spec_.fovea.mode == FoveaMode::automatic && (need.is_output || project_.document.fovea)) return;
    const bool on = !plan_.only_converts && !has_no_use && !spares_fovea(spec_) &&
                    choose_model(spec_.fovea, backend, need, keep_notice()) != nullptr;
    const Schedule schedule = choose_schedule(spec_.fovea.mode, backend, spec_.need_of_outputs());
    if (on != project_.document.fovea || (on && schedule != project_.document.schedule))
      add(project::UseFovea{on, {}, schedule});
  }

  void check_fovea_of_replay(Backend backend) const {
    const bool has_fovea = std::ranges::any_of(project_.commands, [](const project::Command& command) {
      return project::is_command<project::UseFovea>(command) && std::get<project::UseFovea>(command).on;
    });
    const FoveaMode mode = spec_.fovea.mode;
    if (has_fovea ? mode == FoveaMode::off
                  : mode == FoveaMode::on || mode == FoveaMode::sparse || !spec_.masks.empty()) {
      throw OptionError(has_fovea || spec_.masks.empty() ? Option{"--fovea", has_fovea               ? "off"
                                                                             : mode == FoveaMode::on ? "on"
                                                                                                     : "sparse"}
                                                         : Option{"--masks"},
                        " does not go with ", spec_.source, ", which was tracked ", has_fovea ? "with" : "without",
                        " the fovea; track its source anew, or change that in the window");
    }
    const bool was_sparse = project_.document.is_sparse();
    if (has_fovea && (was_sparse ? mode == FoveaMode::on : mode == FoveaMode::sparse)) {
      throw OptionError(spec_.source, " was tracked with ", Option{"--fovea", was_sparse ? "sparse" : "on"},
                        "; for other rows, track its source anew");
    }
    if (const Message need = spec_.need_of_outputs().by; was_sparse && !need.empty()) {
      spec_.warn({spec_.source, " has masks of only some frames, so ", need,
                  " may miss parts on the others; track its source anew for all"});
    }
    if (has_fovea) static_cast<void>(choose_model({FoveaMode::on, spec_.fovea.model}, backend, {}, ignore_warning));
  }

  void plan_range() {
    // On a source that cannot seek, only reading tells a time's frame. The window makes do with the mean rate.
    const auto is_known = [&](const std::optional<Position>& position) {
      return position && (!position->is_time || source_.seekable || spec_.is_interactive);
    };
    project::Range& range = plan_.range = project_.document.range;
    if (is_known(spec_.start)) range.first = frame_of(*spec_.start);
    if (is_known(spec_.end)) range.last = frame_of(*spec_.end) - (spec_.end->is_time ? 1 : 0);
    if (range != project_.document.range) add(project::SetRange{range});
  }

  void gather_detections() {
    plan_.finds = spec_.finds();
    if (!plan_.finds) return;
    check_finding(spec_);
    if (spec_.detect.empty()) detections_ = read_detections(spec_, frames_);
    plan_.classes = spec_.detect.empty() ? classes_of(detections_) : spec_.detect;
    plan_.kinds.insert(TargetKind::box);
  }

  void gather_targets() {
    for (const auto& [id, target] : project_.document.targets) {
      plan_.targets[id] = target.name;
      plan_.kinds.insert(target.kind());
      found_count_ += target.is_found ? 1 : 0;
      if (!target.keyframes.empty()) first_keyframe_ = std::min(first_keyframe_, target.keyframes.begin()->first);
    }
    TargetId next = project::unused_id(project_);
    const bool hides = spec_.styling_hides.value_or(project_.document.styling.hides_new_targets());
    if (!spec_.import.empty())
      imports_ = project::read_import({{}, spec_.import, hides, spec_.warn}, project_.document, next, frames_);
    for (const project::Import& command : imports_) {
      plan_.targets[command.target] = command.name;
      plan_.kinds.insert(command.rows.front().second.geometry.kind());
      if (!command.keyframes.empty()) first_keyframe_ = std::min(first_keyframe_, command.keyframes.begin()->first);
      next = command.target + 1;
    }
    const std::vector<TargetId> all_ids = ids_of(spec_, next);
    for (auto ids = all_ids.begin(); const TargetRequest& target : spec_.targets) {
      if (target.prompt) {
        check_clicks(target.prompt->clicks, source_.width, source_.height);
      } else {
        check_geometry(target.geometry, source_.width, source_.height);
      }
      first_keyframe_ = std::min(first_keyframe_, start_of(target));
      if (const TargetId id = *ids++; id < next) {
        corrected_.insert(id);
        plan_.waiting.push_back({id, target});
        continue;
      }
      plan_.targets[next] = target.name;
      plan_.kinds.insert(target.geometry.kind());
      plan_.waiting.push_back({next++, target});
    }
    if (std::ssize(plan_.targets) - found_count_ > max_targets)
      throw InputError(fmt::format("the limit is {} targets", max_targets));
  }

  void plan_styling() {
    const Styling& stored = project_.document.styling;
    const bool is_final = spec_.is_interactive || !source_.seekable;
    const Styling& styling = plan_.styling = plan_.finds ? styling_with(plan_.classes, spec_, plan_.targets, is_final)
                                                         : styling_for(spec_, stored, plan_.targets);
    if (styling != stored) add(project::SetStyling{styling});
    if (!plan_.finds) check_styling(spec_, styling, plan_.targets);
    if (styling.effect.pin.with_light && !stored.effect.pin.with_light && !plan_.has_quads() && !spec_.is_interactive)
      spec_.warn({Option{"--with-light"}, " has no effect, since no target is a quad"});
    if (replays_ && !spec_.is_interactive && spec_.records() && styling.hides_new_targets()) check_search_is_whole();
  }

  void check_search_is_whole() const {
    if (!project::has_command<project::Find>(project_)) return;
    const project::Range frames{plan_.range.first, std::min(plan_.range.last, frames_.find_last())};
    const std::vector<project::Range> left = project::Searched(project_.commands).left_of(frames);
    if (left.empty()) return;
    throw InputError(fmt::format(
        "{} has not been searched on frames {}-{}, so nobody would be covered there; open it in the window and press T",
        spec_.source, left.front().first, left.front().last));
  }

  void plan_measuring() {
    const Measuring& stored = project_.document.measuring;
    Measuring& measuring = plan_.measuring = stored;
    if (!spec_.measuring) return;
    const int first = std::max(first_keyframe_ == project::last_frame ? 0 : first_keyframe_, plan_.range.first);
    const auto frame_at = [this](const Position& position) { return frame_of(position); };
    const MeasureScope scope{{source_.width, source_.height}, plan_.targets, first, frame_at, source_.orientation};
    spec_.measuring(measuring, scope);
    if (measuring.drawing.strobe && !spec_.is_interactive && plan_.styling.any_effect(is_cover)) {
      // A strobe that the project has is left out under a cover. One that is asked for now is refused.
      Measuring asked = measuring;
      asked.drawing = {};
      spec_.measuring(asked, scope);
      if (asked.drawing.strobe) throw OptionError(Option{"--draw", "strobe"}, " would show what the style hides");
    }
    if (measuring != stored) add(project::SetMeasuring{measuring});
  }

  /// A folder's usual rate is no surprise, and matters only to a measure.
  void note_timing() const {
    const bool matters = spec_.measures_anything() ? !plan_.measuring.capture_fps : !holds_stills(source_.name);
    if (source_.timing != Timing::guessed || !matters) return;
    spec_.warn({fmt::format("'{}' states no frame rate, so {:g} fps is a guess; give ", source_.name, source_.fps),
                Option{"--fps"}});
  }

  /// The new targets are tracked together, as a single pass would, so that they keep off each other in the same way.
  void plan_tracking() {
    const bool tracks_all = spec_.track_on || plan_.both_ways || plan_.finds;
    const bool tracks = !spec_.is_interactive && (tracks_all || !plan_.waiting.empty());
    if (!corrected_.empty() && !source_.seekable) {
      throw InputError(
          fmt::format("a second keyframe of {} needs a source that is a file", plan_.targets.at(*corrected_.begin())));
    }
    if (tracks && !source_.seekable) {
      throw OptionError(spec_.both_ways ? Option{"--both-ways"} : Option{"--draw"}, " needs a source that is a file");
    }
    // Imported targets that are not to be tracked come last, where no Follow reaches them.
    const bool imports_last = tracks && !tracks_all;
    if (!imports_last) add_imports();
    for (const PlannedTarget& target : std::exchange(plan_.waiting, {}))
      add(start_command(target, start_of(target.request)));
    if (!tracks) return;
    const int end = frames_.find_last();
    const project::Range frames{plan_.range.first, std::min(plan_.range.last, end)};
    const auto [forwards, backwards, check] = project::both_ways(frames, end);
    if (plan_.finds) {
      std::ranges::move(detect_commands(detections_, spec_, plan_.styling), std::back_inserter(plan_.commands));
      if (frames.first > 0) add(Follow{0, frames.first});
      add(Follow{frames.first, frames.last, {}, Follow::Mode::find});
    } else {
      add(forwards);
    }
    if (std::ssize(plan_.targets) == found_count_) return;  // Found targets are not tracked again.
    for (const TargetId id : corrected_) add(project::mend_of(id, frames));
    if (plan_.both_ways) plan_.commands.insert(plan_.commands.end(), {backwards, check});
    if (imports_last) add_imports();
  }

  const RunSpec& spec_;
  const project::Project& project_;
  project::FrameStore& frames_;
  SourceInfo source_;
  bool replays_ = project::is_project(spec_.source);
  std::vector<project::Import> imports_;
  DetectionTable detections_;
  int found_count_ = 0;           ///< In the project.
  std::set<TargetId> corrected_;  ///< Those that are given several keyframes.
  int first_keyframe_ = project::last_frame;
  Plan plan_;
};

}  // namespace

std::vector<TargetId> Plan::ids() const {
  std::vector<TargetId> all;
  all.reserve(targets.size());
  for (const auto& [id, name] : targets) all.push_back(id);
  return all;
}

Plan plan_run(const RunSpec& spec, const project::Project& project, Backend backend, project::FrameStore& frames) {
  return Planner(spec, project, frames).plan(backend);
}

std::vector<TargetId> ids_of(const RunSpec& spec, TargetId first) {
  const auto start = [&](const TargetRequest& target) {
    const Position position = target.has_start ? target.start : spec.start.value_or(Position{});
    return position.is_time && position.time_s != 0 ? std::pair(true, position.time_s)
                                                    : std::pair(false, static_cast<double>(position.frame));
  };
  std::vector<TargetId> ids;
  std::set<std::pair<TargetId, std::pair<bool, double>>> keyframes;
  for (const TargetRequest& target : spec.targets) {
    const bool may_correct = !target.name.empty() && target.geometry.kind() != TargetKind::box;
    TargetId id = first;
    for (std::size_t i = 0; may_correct && i < ids.size(); ++i) {
      const TargetRequest& other = spec.targets[i];
      if (other.name == target.name && other.geometry.kind() == target.geometry.kind() &&
          !keyframes.contains({ids[i], start(target)}))
        id = std::min(id, ids[i]);
    }
    if (id == first) ++first;
    ids.push_back(id);
    keyframes.emplace(id, start(target));
  }
  return ids;
}

Styling styling_for(const RunSpec& spec, const Styling& stored, const TargetNames& targets) {
  const Styling styling = spec.styling ? spec.styling(stored, targets) : stored;
  if (!spec.record.review.empty() && !styling.any_effect(is_cover)) {
    throw OptionError(Option{"--review"}, " needs ", Option{"--style"}, " blur or pixelate or fill");
  }
  return styling;
}

void check_styling(const RunSpec& spec, const Styling& styling, const TargetNames& targets) {
  if (!spec.styling && !spec.records()) return;
  const bool frames_a_target = styling.kind() == StyleKind::framing && spec.records();
  if (frames_a_target && !spec.is_interactive && !targets.contains(styling.framing.target)) {
    throw InputError(fmt::format("there is no target {} to follow; they count from 0", styling.framing.target));
  }
  const auto is_spared = [&](const auto& target) {
    return styling.effect_of(target.first).style == RecordStyle::clean;
  };
  if (!is_cover(styling.effect) || targets.empty() || !std::ranges::all_of(targets, is_spared)) return;
  spec.warn(styling.invert ? Message("no target has the style, so the whole picture is covered")
                           : Message("no target has the style, so nothing is hidden; ", Option{"--invert"},
                                     " hides all but a target"));
}

project::Command start_command(const PlannedTarget& target, int frame) {
  const TargetRequest& request = target.request;
  if (request.prompt) return project::Select{target.id, frame, *request.prompt, request.name};
  return project::Place{target.id, frame, request.geometry, request.name, request.mask};
}

std::string target_text(const TargetRequest& target) {
  return target.prompt ? click_text(target.prompt->clicks.front()) : geometry_text(target.geometry);
}

std::vector<TargetRequest> demo_targets(std::int64_t frame) {
  std::vector<TargetRequest> targets(DemoScene::target_count);
  for (int i = 0; i < DemoScene::target_count; ++i) {
    targets[i] = {DemoScene::target_names[i], DemoScene::true_box(i, static_cast<int>(frame)), true, {.frame = frame}};
  }
  return targets;
}

}  // namespace saccade
