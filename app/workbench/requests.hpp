#pragma once

#include "document/commands.hpp"
#include "eval/test_clip.hpp"
#include "formats/track_formats.hpp"
#include "run/run_spec.hpp"

// What can be asked of the workbench. Unlike a project's commands, requests are not saved.
namespace saccade::workbench {

/// Opens a source or a project in place of what is open, which stays if that fails.
struct Open {
  /// Its recording starts at once, and its other outputs are written on closing.
  RunSpec spec{};
  bool play = false;
  bool discard = false;  ///< Unsaved work on the open project is thrown away.

  std::filesystem::path truth{};                  ///< The source's ground truth, if that does not lie beside it.
  std::shared_ptr<const eval::ClipList> clips{};  ///< In place of the source: these,
  std::size_t clip = 0;                           ///< and which of them.
  std::shared_ptr<const eval::TestClip> test{};   ///< What with_truth() has made of all that.
};

/// Waits for the tracking under way if there are outputs to write, writes them, and goes back to having no source.
struct Close {
  bool discard = false;  ///< Unsaved work is otherwise kept, to be offered back.
};

/// Gives an offline project its video.
struct Relink {
  std::filesystem::path video;
};

/// A box, a quad or a marker, drawn on a frame that the person saw, which a live source may since have left behind.
struct Draw {
  TargetId target = 0;
  Frame seen;
  Geometry geometry;
};

/// The same for clicks.
struct Pick {
  TargetId target = 0;
  Frame seen;
  Prompt prompt;
};

/// Shows what a Pick would outline on the paused frame. A prompt without clicks shows nothing.
struct Preview {
  Prompt prompt;
};

/// Downloads the fovea's model in the background, and then turns the fovea on. Cancel stops it.
struct FetchModel {};

/// Finds targets of these classes: on a file as a job, and otherwise as the frames come. Their models are downloaded
/// first if they are missing. Cancel stops the download and the job.
struct FindTargets {
  std::vector<std::string> classes;
};

struct Play {
  bool on = true;
};

struct SetPlayback {
  double speed = 1;  ///< 0 is as fast as possible.
  bool loop = false;

  friend bool operator==(const SetPlayback&, const SetPlayback&) = default;
};

struct Seek {
  int frame = 0;
  std::optional<double> time_s{};  ///< In place of the frame.
};

/// Pauses, and moves by some frames. One frame forwards also tracks.
struct Step {
  int frames = 1;
};

/// Tracks all that is missing between the in and out points, in the background.
struct TrackClip {
  int direction = 1;
  std::optional<TargetId> target{};
};

/// The same, forwards and backwards for every target, and then back over it all for a second opinion.
struct TrackBothWays {};

/// Places a target anew, and tracks it to the out point in the background. Unlike a correction, it reports no change.
struct StartAgain {
  project::Place place;
};

/// Stops the background work; what it has done stays.
struct Cancel {};

/// Which of the tracker's insides to publish.
struct Inspect {
  std::optional<TargetId> target;
  bool particles = false;
  bool likelihood = false;
  bool ssd = false;
  bool prefilter = false;
  bool templates = false;
  bool fovea = false;
  bool motion = false;
  bool stages = false;
  bool patches = false;
  bool composed = false;
  bool output = false;
  bool review = false;
  bool measures = false;
  bool lifts_covers = false;  ///< Without it, the styling's covers are on the picture whatever else is.
  std::vector<TargetId> thumbnails{};

  friend bool operator==(const Inspect&, const Inspect&) = default;
};

struct Save {
  std::filesystem::path path;
};

struct ExportTracks {
  std::filesystem::path path;
  TrackFormat format = TrackFormat::csv;
  std::vector<CsvColumn> columns{};
  int every = 1;
};

/// Adds the targets of a track file.
struct ImportTracks {
  std::filesystem::path path;
};

struct ExportMasks {
  std::filesystem::path folder;
  bool mattes = false;
};

/// It waits for the tracking under way, and for the camera to be read.
struct ExportMeasures {
  std::filesystem::path path;
  std::filesystem::path measure::MeasureFiles::* kind = &measure::MeasureFiles::measures;
  std::optional<measure::Interval> zoom{};  ///< The part of the plot that is written.
};

struct Record {
  RecordOptions options;
  bool whole_range = false;  ///< From the in point to the out point, in the background, instead of what is played.
  bool both_ways = false;    ///< Whether missing rows are tracked both ways first.
};

struct StopRecording {};

using Request = std::variant<Open, Close, Relink, project::Command, Draw, Pick, Preview, FetchModel, FindTargets, Play,
                             SetPlayback, Seek, Step, TrackClip, TrackBothWays, StartAgain, Cancel, Inspect, Save,
                             ImportTracks, ExportTracks, ExportMasks, ExportMeasures, Record, StopRecording>;

}  // namespace saccade::workbench
