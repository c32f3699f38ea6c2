#pragma once

#include <chrono>
#include <saccade/primitive_types.hpp>

#include "core/tracking/inspection.hpp"
#include "document/document.hpp"
#include "document/review.hpp"
#include "eval/test_clip.hpp"
#include "measure/measurements.hpp"
#include "media/source.hpp"

namespace saccade::workbench {

using Clock = std::chrono::steady_clock;

struct ParticleCloud {
  TargetId target = 0;
  const ParticleDot* dots = nullptr;
  int count = 0;
};

/// The particles of a quad or a marker.
struct QuadCloud {
  TargetId target = 0;
  std::vector<Quad> quads;
};

/// What the tracker saw on the frame shown. The views lie in `inspection.memory`, and last as long as this does.
struct Insight {
  std::vector<ParticleCloud> clouds;
  std::vector<QuadCloud> quad_clouds;
  Inspection inspection;         ///< The maps or the patches of the selected target.
  MapView<Motion> motion;        ///< From this frame to the one before, in cells of the map.
  std::optional<Box> crop;       ///< The fovea's crop round the selected target,
  MapView<std::uint8_t> memory;  ///< and the masks that it remembers: grey squares, one below the other.
  std::vector<StageTime> stages;
  bool retracked = false;  ///< The frame was tracked earlier, so a spare tracker made the views from the stored box.
  std::vector<std::shared_ptr<const void>> storage;
};

/// The masks on the frame shown, as one map where the backend works.
struct MaskLayer {
  /// A label is 0 for nothing, 1 + id % target_colour_count for a target, and this for what a click would select.
  static constexpr std::uint8_t preview_label = 1 + target_colour_count;

  MapView<std::uint8_t> labels;
  Memory memory = Memory::host;
  std::shared_ptr<const void> storage;
};

/// A frame as it is shown.
struct Picture {
  Frame frame;
  std::optional<Frame> on_device;  ///< The copy that CUDA tracks.
  Clock::time_point captured;
};

struct Progress {
  std::string task;
  float done = 0;  ///< From 0 to 1.
};

/// A few words on a receiver of the picture or the coordinates.
struct SendingStatus {
  std::string text;
  bool is_well = true;

  friend bool operator==(const SendingStatus&, const SendingStatus&) = default;
};

/// A small picture of a found target.
struct Thumbnail {
  int frame = 0;
  Box crop;                         ///< The part of that frame,
  int side = 0;                     ///< which is stretched to a square of so many pixels.
  std::vector<std::uint8_t> rgb{};  ///< Empty if nothing of it may be shown.
};

struct SearchStatus {
  std::vector<std::string> classes{};  ///< Those that were last to be found.
  bool is_running = false;             ///< As a job on a file,
  bool is_unfinished = false;          ///< of which it has frames left to look at.
};

/// What making or removing a keyframe has done to the rows round it.
struct Correction {
  TargetId target = 0;
  project::Range frames;  ///< From the first row that changed to the last.
  int doubtful_before = 0;
  int doubtful_now = 0;
  int erased = 0;  ///< By an absence that now reaches further, or because the job was cancelled.

  [[nodiscard]] bool is_worse() const { return doubtful_now > doubtful_before || erased > 0; }
};

/// The workbench at one moment. It never changes once it is published.
struct Snapshot {
  std::uint64_t requests_handled = 0;
  std::string opening;  ///< The source that is being opened, if one is.
  bool has_model = false;
  std::optional<Progress> model_work;  ///< The model's download, or a pass that is slow enough to wait for.
  std::uint64_t opened = 0;            ///< How many sources have been opened.

  std::optional<Picture> picture;  ///< Empty if no source is open; the rest then means nothing.
  SourceInfo source;
  LiveStatus live;
  std::string pacing;   ///< Says so if a live source outruns the fovea.
  std::string offline;  ///< Why a project is shown without its pictures, if it is.
  bool can_relink = false;
  std::shared_ptr<const eval::TestClip> test;  ///< Null without ground truth.

  project::Document document;
  std::optional<Correction> correction;                   ///< The last one, until the next edit.
  std::shared_ptr<const std::vector<ReviewSpan>> review;  ///< If asked for. It stays as it is while tracking goes on.
  std::uint64_t reviews_due = 0;                          ///< How many recordings have had spans to check.
  std::shared_ptr<const measure::Measurements> measurements;  ///< If asked for. They may lag behind the document.
  SearchStatus search;
  std::map<TargetId, std::shared_ptr<const Thumbnail>> thumbnails;  ///< Of those asked for, as far as they are made.
  bool reading_camera = false;
  std::string catching_up;  ///< Says so while the measurements or the review are being made on another thread.
  TargetId next_id = 0;
  bool can_undo = false;
  bool can_redo = false;
  std::filesystem::path project_file;
  std::uint64_t saves = 0;  ///< How often this project has been saved.
  bool unsaved = false;
  bool kept_on_close = false;  ///< Closing writes the work to --out or --save.

  bool playing = false;
  std::optional<Progress> job;
  std::filesystem::path recording;
  std::vector<SendingStatus> sending;
  std::shared_ptr<const Insight> insight = std::make_shared<Insight>();
  std::shared_ptr<const MaskLayer> masks;  ///< Null if there are none.
  std::shared_ptr<const Snapshot>
      composed;  ///< The picture under its covers, and in its styling or with its motion if asked.
  std::shared_ptr<const Snapshot> reframed;  ///< The same in a styling that moves the picture, if that is asked for.
  std::shared_ptr<const Snapshot> output;    ///< As a receiver would get it, if asked for. No cover is ever lifted.

  bool is_covered = false;  ///< There are covers, and `composed` has them.

  Backend backend = Backend::cpu;
  std::string backend_detail;  ///< The GPU's name, or why there is none in use.
  float track_ms = 0;
  float frames_per_second = 0;

  [[nodiscard]] int frame() const { return static_cast<int>(picture->frame.index); }

  /// As far as it is known.
  [[nodiscard]] int last_frame() const { return std::max(static_cast<int>(source.frame_count) - 1, frame()); }
};

/// A line for the person.
struct Notice {
  enum class Kind : std::uint8_t { done, warning, error };
  Kind kind = Kind::done;
  std::string text;
};

using Notify = std::function<void(Notice)>;

}  // namespace saccade::workbench
