#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/model/location.hpp"
#include "formats/measure_arguments.hpp"
#include "formats/track_writer.hpp"
#include "measure/measure_files.hpp"
#include "media/recorder.hpp"

namespace saccade::jobs {

/// One source with its targets.
struct Job {
  std::string source;  ///< An absolute path, a URL or "demo".
  std::string stem;    ///< Names its files. No other job of its list has it, in any case of letters.
  std::vector<TargetRequest> targets;
};

/// What all the jobs of a list share.
struct Options {
  std::filesystem::path folder;
  Settings settings{};
  FoveaOptions fovea{FoveaMode::automatic};
  std::string fovea_needed_by{};  ///< An option that needs it, if one does.
  SourceOptions source{};
  std::optional<Position> start{};
  std::optional<Position> end{};
  bool both_ways = false;
  TrackFileOptions tracks{};  ///< Its format, columns and `every` count.
  bool masks = false;
  bool project = false;
  std::string recording{};  ///< ".mp4", ".mov" or ".mkv". Empty for none.
  RecordOptions record{};   ///< Its encoder and that one's options count.
  bool review = false;
  /// Gives the look for a job's targets, or throws InputError. If empty, the look is the usual one.
  std::function<VideoLook(std::span<const TargetRequest>)> look{};
  bool measures = false;
  bool summary = false;
  std::string plot{};  ///< ".svg" or ".png". Empty for none.
  MeasureChange measuring{};
  std::string measuring_text{};  ///< It differs whenever `measuring` does.
};

struct Outcome {
  enum class State : std::uint8_t { stopped, failed, done, done_earlier };
  State state = State::stopped;
  std::int64_t frames = 0;
  std::vector<std::string> notes{};  ///< The cause of a failure, or else what a person should check. One line each.
};

/// A job's outputs. The paths of those that are not asked for are empty.
struct Outputs {
  TrackFileOptions tracks;
  RecordOptions record;  ///< Without its look.
  std::filesystem::path masks;
  std::filesystem::path project;
  measure::MeasureFiles measured;

  Outputs(const Job& job, const Options& options);

  /// All of them but the folders.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;
};

[[nodiscard]] VideoLook look_of(const Job& job, const Options& options);

/// Throws InputError if the look suits no job, which is bad usage and so gets one line instead of one a job.
void check_look(std::span<const Job> jobs, const Options& options);

/// Makes the folders. Throws InputError if it cannot, or if a job's output would be another's, any source, or `list`.
void prepare_outputs(std::span<const Job> jobs, const Options& options, const std::filesystem::path& list = {});

}  // namespace saccade::jobs
