#pragma once

#include <deque>
#include <variant>

#include "gui/input.hpp"
#include "gui/layers.hpp"
#include "gui/panels/lane_columns.hpp"
#include "gui/view.hpp"
#include "media/cameras.hpp"
#include "workbench/requests.hpp"

namespace saccade::gui {

using workbench::Snapshot;

/// A press in the viewport, until the workbench shows what came of it.
struct Drag {
  enum class Kind : std::uint8_t {
    draw,     ///< A box.
    adjust,   ///< A box, or the whole of a quad.
    place,    ///< A marker, or the next corner of a quad.
    reshape,  ///< Moves a marker or a corner.
    mark,
    move_mark
  };
  Kind kind = Kind::draw;
  std::optional<TargetId> target{};      ///< Empty for a new one.
  std::shared_ptr<const Snapshot> seen;  ///< Stays on the screen meanwhile.
  Point from{}, to{};                    ///< In the source's pixels.
  Point pointer{};                       ///< Likewise. `to` falls behind it while Shift slows a corner or a marker.
  Geometry geometry{};                   ///< Before it is adjusted.
  Grip grip{};
  std::size_t mark = 0;  ///< The end of the ruler, or the corner, that it moves.
  TargetKind makes = TargetKind::box;
  bool moved = false;
  bool released = false;

  [[nodiscard]] bool is_marking() const { return kind == Kind::mark || kind == Kind::move_mark; }
  [[nodiscard]] bool sets_a_point() const { return kind == Kind::place || kind == Kind::reshape; }
};

/// The corners of a quad that have been placed so far.
struct QuadDraft {
  std::vector<Point> corners;      ///< In the source's pixels.
  std::optional<TargetId> target;  ///< Empty for a new one.
  int frame = 0;
};

struct FileEntry {
  std::string name;
  bool is_folder = false;
};

/// Asks for the image of the `pin` style.
struct PinImage {
  std::optional<TargetId> target;  ///< Empty for the whole video.
};

/// Asks for a camera calibration.
struct LensFile {};

/// What the file dialog is for. The path that the person chooses completes the request.
using FilePurpose =
    std::variant<workbench::Open, workbench::Relink, workbench::Save, workbench::ExportTracks, workbench::Record,
                 workbench::ImportTracks, PinImage, LensFile, workbench::ExportMeasures>;

struct FileDialog {
  FilePurpose purpose;
  std::filesystem::path folder;
  std::string name{};
  std::string extension{};  ///< Of a file to write; added to a name that has none.
  std::optional<std::vector<FileEntry>> entries{};
  std::string problem{};
  bool lists_all = false;             ///< Rather than the files that suit the purpose.
  std::filesystem::path replacing{};  ///< The file that the person has been warned about.
  bool seeks_truth = false;           ///< It opens annotated clips, so any folder will do.
};

/// The choices count for nothing else until an export is under way.
struct ExportDialog {
  bool tracks = false;  ///< Rather than a video.
  RecordOptions record;
  workbench::ExportTracks file;
  bool both_ways = true;  ///< For a video that hides.
};

struct FindDialog {
  std::vector<std::string> classes{};
  std::string filter{};
  bool blurs = false;
};

struct GoToDialog {
  std::string place{};
};

struct HelpDialog {};
struct OutputDialog {};
struct UnsavedDialog {};

struct LengthDialog {
  std::variant<Ruler, KnownPlane> marked;  ///< All but its size.
  std::string length{};
};

using Dialog = std::variant<std::monostate, FileDialog, ExportDialog, HelpDialog, OutputDialog, UnsavedDialog,
                            LengthDialog, GoToDialog, FindDialog>;

/// Where the person wants to go once the open work has been dealt with.
struct CloseIntent {
  bool quit = false;
  std::optional<workbench::Open> open{};        ///< With neither, the start screen.
  std::optional<std::uint64_t> saves_before{};  ///< Set while waiting for a save.
};

struct Toast {
  workbench::Notice notice;
  std::optional<double> shown_at{};
};

enum class Tab : std::uint8_t { correct, style, review, inspect, tune, measure };

/// What the pointer rests on, for the preview of a click.
struct Hover {
  Prompt wanted;
  double since = 0;
  bool waiting = false;  ///< It has not been sent yet.
  workbench::Clock::time_point picture;
};

enum class MarkingTool : std::uint8_t { none, ruler, plane, origin };

/// What has been made of one set of measurements. It reads every sample, and so is kept from frame to frame.
struct MeasureViews {
  std::shared_ptr<const measure::Measurements> of;
  PlotChoice choice{};
  std::optional<measure::Plot> plot{};   ///< Of that choice, without a cursor.
  std::vector<std::string> summaries{};  ///< By series.
};

struct MeasureState {
  MarkingTool tool = MarkingTool::none;      ///< What the next press on the picture marks.
  std::vector<Spot> corners;                 ///< Of a plane, so far,
  int corners_frame = 0;                     ///< and where the last was marked.
  std::vector<TargetId> related;             ///< Chosen for a distance or an angle.
  std::map<std::string, std::string> typed;  ///< In the field of this label, which has the keyboard.
  std::optional<measure::Interval> zoom;
  Quantity zoomed = Quantity::time;  ///< What the zoom is of.
  std::optional<double> span_start;  ///< While a span is dragged out.
  MeasureViews views;
};

/// What the person has come to do, as the start screen asks it.
enum class Purpose : std::uint8_t { follow, hide, replace, measure, replay };

/// The runs through an annotated clip.
struct TestState {
  bool has_begun = false;
  std::vector<eval::ScoredRun> runs{};     ///< The stored ones, and then the earlier ones of this window.
  eval::ScoredRun current{};               ///< The tested target's rows,
  std::weak_ptr<const Snapshot> scored{};  ///< as this had them.
  std::optional<std::size_t> chosen{};     ///< The one in the lane. Empty for `current`.
  int reruns = 0;
};

/// A merge or a swap that is waiting for its other target.
struct Pairing {
  TargetId target = 0;
  std::optional<int> swap_frame;  ///< Empty for a merge.
};

/// What the interface remembers about the open source.
struct SourceState {
  std::optional<TargetId> selected;
  std::optional<TargetId> listed;    ///< The one to which the list of targets last scrolled,
  std::optional<TargetId> in_lanes;  ///< and the timeline.
  TargetId next_id = 0;
  View view;
  TimeWindow time;
  std::map<TargetId, LaneColumns> lanes;  ///< Those in view.
  int playhead = 0;                       ///< Where the timeline last saw it.
  std::optional<Drag> drag;
  std::optional<Pairing> pairing;
  QuadDraft draft;
  std::size_t square_on_corner = 0;  ///< Which corner of the viewport has that view.
  Hover hover;
  std::optional<int> scrubbed;             ///< The frame last asked for, while the timeline is held.
  std::shared_ptr<const Snapshot> frozen;  ///< A live picture that the person has stopped.
  MeasureState measure;
  bool renaming = false;  ///< The name's field is to take the keyboard.
  std::optional<project::Rename> typed_name;
  std::uint64_t reviews_shown = 0;
  Purpose purpose = Purpose::follow;
  bool has_shown_style = false;  ///< For that purpose.
  TestState test;
};

struct StartLists {
  std::vector<Camera> cameras;
  std::vector<std::filesystem::path> recent;
  std::optional<int> camera_with_modes;
};

/// What the interface remembers between frames.
struct UiState {
  workbench::Open defaults;  ///< The settings and options with which sources are opened.
  SourceState source;
  Purpose next_purpose = Purpose::follow;  ///< For the next source.
  Tab tab = Tab::correct;
  int measure_page = 0;
  workbench::Inspect views;
  std::optional<bool> chosen_particles;  ///< If empty, each source decides.
  TargetKind tool = TargetKind::box;     ///< What a press on the picture adds.
  bool trails = true;
  bool grid = true;               ///< On the selected quad,
  bool square_on = true;          ///< and the view of it from the front.
  bool full_screen = false;       ///< With the picture alone.
  std::optional<int> output;      ///< While the output window is open: the screen that it fills, or 0.
  float list_share = 0.4F;        ///< The most of the side panel that the targets take.
  Extent extent = Extent::whole;  ///< Of the next click.
  workbench::SetPlayback playback;
  RecordOptions record;                ///< As given. Its styling is not used, since the document has one.
  bool styles_one_target = false;      ///< In the Style tab.
  workbench::ExportTracks track_file;  ///< As last exported.

  Dialog dialog;
  bool dialog_is_new = false;
  std::optional<CloseIntent> close_intent;
  bool quitting = false;
  std::deque<Toast> toasts;
  std::optional<StartLists> start_lists;
  std::vector<std::filesystem::path> autosaves;  ///< Left by earlier runs, and not yet answered.

  void notify(workbench::Notice notice) {
    constexpr std::size_t most_toasts = 4;
    std::erase_if(toasts, [&](const Toast& toast) { return toast.notice.text == notice.text; });
    toasts.push_back({std::move(notice)});
    if (toasts.size() > most_toasts) toasts.pop_front();
  }
};

/// What only the window knows.
struct DisplayFacts {
  std::string route;  ///< How pictures reach the screen, and why.
  float latency_ms = 0;
  std::string wait{};  ///< What holds the workbench up, and since when, if that is long enough to notice.
  std::vector<std::string> screens{};    ///< As Window::screens() has them.
  ImDrawCallback draw_detail = nullptr;  ///< Draws the next of the layers' details, when it is given `renderer`.
  void* renderer = nullptr;
  std::function<ImTextureID(const std::shared_ptr<const workbench::Thumbnail>&)> texture_of{};
};

/// What a panel works with during one frame: it reads the snapshot, and adds to the requests and the layers.
struct Ui {
  std::shared_ptr<const Snapshot> snapshot;
  const Snapshot& now;
  bool settled;  ///< The snapshot reflects every request sent.
  const Input& input;
  const DisplayFacts& display;
  UiState& state;
  std::vector<workbench::Request> requests{};
  Layers layers{};

  void send(workbench::Request request) { requests.push_back(std::move(request)); }
  void edit(project::Command command) { send(std::move(command)); }

  /// Returns an id that no target has had, and selects it.
  TargetId select_new_target() {
    SourceState& source = state.source;
    source.next_id = std::max(source.next_id, now.next_id);
    return source.selected.emplace(source.next_id++);
  }

  void show(Dialog dialog) {
    state.dialog = std::move(dialog);
    state.dialog_is_new = true;
  }

  [[nodiscard]] const project::Target* selected() const { return now.document.find(state.source.selected); }
  [[nodiscard]] bool has_dialog() const { return !std::holds_alternative<std::monostate>(state.dialog); }
};

}  // namespace saccade::gui
