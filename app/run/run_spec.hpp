#pragma once

#include "core/detection/detector.hpp"
#include "core/tracking/inspection.hpp"
#include "formats/measure_arguments.hpp"
#include "formats/track_writer.hpp"
#include "fovea/model_choice.hpp"
#include "io/addresses.hpp"
#include "measure/measure_files.hpp"
#include "media/recorder.hpp"

namespace saccade {

/// Changes a styling, once the targets that it may name are known. Throws InputError.
using StylingChange = std::function<Styling(const Styling&, const TargetNames&)>;

/// All that describes a run. The flags of `track` and of the window, a row of `batch`, a clip of `eval`, a TraX
/// sequence and the arguments of `saccade.track` each become one.
struct RunSpec {
  std::string source{};  ///< Or a project, whose commands then run first.
  SourceOptions source_options{};
  std::optional<Position> start{};
  std::optional<Position> end{};  ///< A frame is the last one taken; a time is the first one left out.

  // These decide the rows.
  Settings settings{};
  Ablation ablation{};
  FoveaOptions fovea{};
  std::filesystem::path import{};  ///< A track file, whose targets get their ids before `targets` do.
  std::vector<TargetRequest> targets{};
  std::filesystem::path detections{};  ///< In MOT's format. The targets that they start get the ids after those.
  std::vector<std::string> detect{};   ///< Or the classes that our own detector is to find.
  std::optional<int> detect_every{};
  std::function<std::unique_ptr<detection::Detector>()> detector{};  ///< In place of the models for those classes.
  std::optional<float> min_score{};                                  ///< What a detection needs to start a target.
  bool track_on = false;                                             ///< The imported targets are tracked too.
  bool both_ways = false;
  bool one_way = false;  ///< A cover on a file is otherwise tracked both ways.

  // These only read the rows. An empty path is an output that is not wanted.
  StylingChange styling{};
  Message styling_needs_masks{};        ///< The option of the styling that does, if any.
  std::optional<bool> styling_hides{};  ///< Whether it hides new targets, if it chooses a style.
  /// A point by which the styling names the target that is there. Its name is the text that gave it.
  std::optional<TargetRequest> styling_point{};
  MeasureChange measuring{};
  std::filesystem::path lens{};  ///< The file that `measuring` reads, if any.
  TrackFileOptions out{};
  RecordOptions record{};             ///< The recording takes the plan's styling, not the one in here.
  std::vector<Receiver> receivers{};  ///< They get the same picture as it is made, through the same encoder.
  std::vector<HostAndPort> osc{};
  std::filesystem::path masks{};
  bool mattes = false;  ///< Beside the masks.
  std::filesystem::path save{};
  measure::MeasureFiles measures{};

  /// For the window: the targets are placed, and the person says what to track.
  bool is_interactive = false;
  /// A frame's rows go to the sinks before the next frame is read, and so without hindsight.
  bool answers_at_once = false;
  /// Earlier files stay until the run is complete, and not only until it has a row.
  bool all_or_nothing = false;

  /// One rate serves a list of sources, so one that has its own timing is no cause for a warning.
  bool shares_fps = false;
  Warn warn = ignore_warning;
  Warn inform = ignore_warning;  ///< Of how the run goes about its work, where that is not what was expected.

  [[nodiscard]] bool records() const { return !record.path.empty() || !receivers.empty(); }
  [[nodiscard]] bool sends() const { return !receivers.empty() || !osc.empty(); }
  [[nodiscard]] bool pipes_video() const {
    return std::ranges::count(receivers, Receiver::Kind::standard_output, &Receiver::kind) > 0;
  }

  /// Whether a file is tracked both ways under this styling. A replay only is if it sets the style or records it.
  [[nodiscard]] bool tracks_both_ways(const Styling& planned) const {
    const bool covers = planned.any_effect(is_cover) && (styling || records());
    return both_ways || (covers && !one_way && !is_interactive);
  }

  [[nodiscard]] bool finds() const { return !detections.empty() || !detect.empty(); }
  [[nodiscard]] bool has_targets() const { return !targets.empty() || !import.empty() || finds(); }

  [[nodiscard]] bool measures_anything() const { return measuring || !measures.empty(); }

  [[nodiscard]] FoveaNeed need_of_outputs() const {
    return {masks.empty() ? styling_needs_masks : Option{"--masks"}, true};
  }

  [[nodiscard]] FoveaNeed fovea_need() const {
    if (std::ranges::any_of(targets, [](const TargetRequest& target) { return target.prompt.has_value(); }))
      return {"a point"};
    return need_of_outputs();
  }
};

}  // namespace saccade
