#include "run/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "core/regions.hpp"
#include "document/gaps.hpp"
#include "document/row_sweep.hpp"
#include "media/demo_source.hpp"
#include "run/camera_scan.hpp"
#include "run/outputs.hpp"
#include "run/source_options.hpp"
#include "run/way_back.hpp"

namespace saccade {
namespace {

using project::Follow;

/// Throws InputError unless a project's commands can run again as they are.
project::Project checked_for_replay(project::LoadedProject& loaded, const RunSpec& spec) {
  if (!project::is_project(spec.source)) return std::move(loaded.project);
  if (!spec.targets.empty() || spec.start || spec.end) {
    throw InputError("a project has its own boxes and range; change them in the window");
  }
  if (!loaded.offline.empty()) {
    const char* remedy = loaded.project.source.kind == project::SourceKind::live ? "export its results" : "relink it";
    throw InputError(
        fmt::format("cannot run {}: {}; open the project in the window to {}", spec.source, loaded.offline, remedy));
  }
  if (loaded.project.settings.backend != loaded.backend) {
    spec.warn("the project was tracked on the other backend, so the rows may differ");
  }
  return std::move(loaded.project);
}

bool is_taken(const std::filesystem::path& path) {
  std::error_code unknown;
  return std::filesystem::is_regular_file(path, unknown);
}

/// The project before its first command. What was read off the pixels does not follow from the commands, and so stays.
project::Project blank_like(const project::Project& stored, Backend backend, const SourceInfo& source) {
  project::Project blank{stored.source, stored.settings, {}, {}};
  blank.source.capture_fps = source.capture_fps;
  blank.settings.backend = backend;
  blank.document.tuning = blank.settings.tuning;
  blank.document.camera = stored.document.camera;
  return blank;
}

}  // namespace

bool Run::Sinks::needs_every_frame() const { return std::ranges::any_of(all, &Sink::needs_every_frame); }
bool Run::Sinks::needs_all_rows() const { return std::ranges::any_of(all, &Sink::needs_all_rows); }
bool Run::Sinks::needs_close_ups(TargetId id) const {
  return std::ranges::any_of(all, [&](const Sink* sink) { return sink->needs_close_ups(id); });
}

void Run::Sinks::add(const Frame& frame, std::span<const Observation> rows) {
  for (Sink* sink : all) sink->add(frame, rows);
}

Run::Run(RunSpec spec, project::LoadedProject loaded, const OnOpen& on_open)
    : spec_(std::move(spec)),
      stored_(checked_for_replay(loaded, spec_)),
      frames_(std::move(loaded.source)),
      clip_(frames_.source(), spec_.start.value_or(Position{}), spec_.end),
      executor_(blank_like(stored_, loaded.backend, source().info()), {loaded.backend,
                                                                       spec_.settings.threads,
                                                                       spec_.warn,
                                                                       spec_.fovea.model,
                                                                       live_fps_of(source().info()),
                                                                       spec_.ablation,
                                                                       {},
                                                                       spec_.detector}) {
  if (on_open) on_open(spec_, clip_);
  if (spec_.source == demo_source_name && !spec_.has_targets()) {
    spec_.targets = demo_targets(*clip_.first_frame());
  }
  if ((!spec_.import.empty() || spec_.finds()) && source().info().seekable)
    frames_.forget();  // The clip may have moved the source.
  plan_ = plan_run(spec_, stored_, loaded.backend, frames_);
  check_against_clip();
  claims_ = claim_outputs(spec_, source().info().name, plan_.styling, plan_.ids());
  if (plan_.is_single_pass) {
    for (const project::Command& command : plan_.commands) executor_.apply(command, frames_);
    for (const PlannedTarget& target : plan_.waiting) executor_.reserve(target.id);
    executor_.warm_up();
  }
  open_sinks();
  std::ranges::for_each(plan_.notices, spec_.inform);
}

/// A target that is tracked both ways, or beside imported ones, may start outside the part that is written.
void Run::check_against_clip() {
  if (plan_.both_ways || !spec_.import.empty()) return;
  for (const TargetRequest& target : spec_.targets) {
    if (target.has_start) clip_.check_inside(target.start, target_text(target));
  }
  if (!plan_.is_single_pass || !plan_.measuring.moving_camera) return;
  for (const int frame : plan_.measuring.marked_frames()) {
    clip_.check_inside({.frame = frame}, {"what is marked for ", Option{"--moving-camera"}});
  }
}

void Run::open_sinks() {
  const auto open = [&]<class Kind>(std::unique_ptr<Kind> sink) {
    Kind* opened = sink.get();
    sinks_.all.push_back(opened);
    file_sinks_.push_back(std::move(sink));
    return opened;
  };
  const measure::FrameLookup pictures = [this](int frame) { return frames_.at(frame); };
  const FrameDetails details{pictures,
                             [this](const Frame& frame, const Observation& row) { return close_up(frame, row); }};
  const FrameDetails to_paint{[this](int frame) { return source().info().seekable ? frames_.at(frame) : std::nullopt; },
                              details.close_up};
  const RecordingSink::MarksAt marks = [=, this](int frame) {
    if (measurements_) return marks_.marks_at(frame, *measurements_, document(), pictures);
    if (!document().measuring.draws()) return MotionMarks{};
    // A single pass has no series yet, and limbs need none.
    return marks_.marks_at(frame, {{document(), executor_.project().source}, document().measuring.unit()}, document(),
                           pictures);
  };
  // A source that can wait does so for a pipe's reader, as it does for a file.
  const bool pipes_every_frame = spec_.pipes_video() && !source().info().live;
  RunSpec sent = spec_;
  if (pipes_every_frame)
    std::erase_if(sent.receivers, [](const Receiver& to) { return to.kind == Receiver::Kind::standard_output; });
  // It comes first, so that it waits for no file.
  if (sent.sends())
    live_ = open(std::make_unique<LiveSink>(sent, plan_.styling, source().info(), document(), marks, to_paint));
  spec_.out.may_replace = spec_.record.may_replace = [this] { return replaces(); };
  if (!spec_.out.path.empty()) {
    spec_.out.warn = spec_.warn;
    spec_.out.several_targets = plan_.targets.size() > 1 || plan_.finds;
    spec_.out.has_quads = plan_.has_quads();
    had_track_file_ = std::ranges::any_of(track_files(spec_.out, plan_.ids()), is_taken);
    open(std::make_unique<TrackFileSink>(
        completed(spec_.out, stored_.source, source().info().orientation, plan_.measuring), details));
  }
  if (!spec_.masks.empty()) open(std::make_unique<MaskSink>(spec_.masks, spec_.mattes, stored_.source, details));
  const auto record = [&](const RecordOptions& options) {
    recording_ = open(std::make_unique<RecordingSink>(options, source().info(), watch_, document(), marks, to_paint));
  };
  if (pipes_every_frame) record({"-", plan_.styling, spec_.record.encoder, spec_.record.encoder_options, spec_.warn});
  if (!spec_.record.path.empty()) {
    spec_.record.styling = plan_.styling;
    spec_.record.warn = spec_.warn;
    record(spec_.record);
  }
  if (!spec_.save.empty()) open(std::make_unique<ProjectSink>(spec_.save, watch_, source(), spec_.warn));
  if (spec_.measures_anything()) open(std::make_unique<MeasureSink>(spec_.measures));
  sinks_.all.push_back(&summary_);
}

TargetId Run::add_target(TargetRequest target) {
  const TargetId id = plan_.targets.empty() ? 0 : plan_.targets.rbegin()->first + 1;
  plan_.targets[id] = target.name;
  plan_.waiting.push_back({id, std::move(target)});
  return id;
}

void Run::execute(const RunProgress& progress) {
  std::exception_ptr failure;
  const auto attempt = [&](const auto& work) {
    try {
      work();
      return true;
    } catch (...) {
      if (!failure) failure = std::current_exception();
      return false;
    }
  };
  bool may_feed_on = false;
  attempt([&] {
    if (plan_.is_single_pass) return track_and_feed(progress);
    const bool is_all_tracked = track(progress);
    take_found();
    may_feed_on = !is_all_tracked;
    is_complete_ = is_all_tracked && take_measurements(progress) && feed(progress, document().range.last);
  });
  if (!plan_.is_single_pass && !is_complete_) attempt([&] { keep_what_was_tracked(may_feed_on); });
  if (replaces_ && !plan_.waiting.empty() && !spec_.save.empty() && source().info().seekable)
    attempt([&] { place_unreached(); });
  if (is_complete_) replaces_ = true;
  if (plan_.is_single_pass && spec_.measures_anything() && replaces_) {
    attempt([&] { measurements_ = measure::measure(document(), executor_.project().source); });
  }
  const std::vector<TargetId> ids = plan_.ids();
  const RunEnd end{executor_.project(), ids, video_goes_on_, replaces_, measurements_ ? &*measurements_ : nullptr};
  bool outputs_are_whole = true;
  for (Sink* sink : sinks_.all) outputs_are_whole &= attempt([&] { sink->finish(end); });
  if (failure) rethrow(failure, outputs_are_whole);
}

std::optional<RecordSummary> Run::recording() const {
  return recording_ && recording_->summary() && recording_->summary()->is_published ? recording_->summary()
                                                                                    : std::nullopt;
}

void Run::track_and_feed(const RunProgress& progress) {
  constexpr int frames_between_forgetting = 128;
  const SourceInfo info = source().info();
  if (!sinks_.needs_every_frame() && !plan_.measuring.moving_camera) {
    std::vector<Position> starts;
    starts.reserve(plan_.waiting.size());
    for (const PlannedTarget& target : plan_.waiting) starts.push_back(target.request.start);
    clip_.skip_to_first_of(starts);
  }
  const bool forgets = !sinks_.needs_all_rows();
  project::CameraScan camera(document(), executor_.camera());
  const KeepGoing keep_going = [&] { return progress(summary_.frames, clip_.expected_frames()); };
  std::deque<Frame> unsettled;  // Their rows may yet be corrected.
  const int lag = spec_.answers_at_once ? 0 : executor_.frames_of_hindsight();
  const int ahead = spec_.answers_at_once ? 0 : close_ups_ahead();
  const auto feed_all_but = [&](int count) {
    while (std::ssize(unsettled) > count) {
      const Frame frame = std::move(unsettled.front());
      unsettled.pop_front();
      const int index = project::number_of(frame);
      const std::vector<Observation> rows = document().observations_at(index);
      if (spec_.measures_anything()) camera.take(frame, info);
      if (!rows.empty() && !spec_.all_or_nothing) replaces_ = true;
      frames_.pin(frame);
      sinks_.add(frame, rows);
      if (forgets && index % frames_between_forgetting == 0) executor_.forget_rows_before(index);
    }
  };
  try {
    while (const std::optional<Frame> frame = clip_.next(keep_going)) {
      const int index = project::number_of(*frame);
      frames_.pin(*frame);
      if (plan_.finds) frames_.keep(*frame);
      const auto before = std::chrono::steady_clock::now();
      executor_.step({index - 1, index}, *frame, frames_, source().upcoming());
      tracking_s_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count();
      start_due(*frame);
      unsettled.push_back(*frame);
      if (ahead > 0 && std::ssize(unsettled) > lag) start_close_ups(unsettled.rbegin()[lag]);
      feed_all_but(lag + ahead);
    }
  } catch (...) {
    feed_all_but(0);
    throw;
  }
  feed_all_but(0);
  if (clip_.finished() && !plan_.waiting.empty()) {
    const TargetRequest& target = plan_.waiting.front().request;
    clip_.refuse_unreached(target.start, target_text(target));
  }

  is_complete_ = clip_.finished();
  video_goes_on_ = !clip_.source_ended() && !info.live;
}

int Run::close_ups_ahead() {
  const bool are_needed =
      document().fovea && std::ranges::any_of(plan_.ids(), std::bind_front(&Sinks::needs_close_ups, &sinks_));
  return are_needed && source().info().seekable ? executor_.close_ups().frames_ahead() : 0;
}

void Run::start_close_ups(const Frame& frame) {
  std::vector<Observation> rows = document().observations_at(project::number_of(frame));
  std::erase_if(rows, [&](const Observation& row) { return !sinks_.needs_close_ups(row.id); });
  executor_.close_ups().start(frame, std::move(rows));
}

/// After a stop or a failure. A project that lacked the targets that were yet to start would pass for whole, and a
/// cover made from it would leave them out.
void Run::place_unreached() {
  frames_.forget();
  for (const PlannedTarget& target : plan_.waiting) {
    const int frame = std::max(project::frame_number(target.request.start, frames_.source()), plan_.range.first);
    executor_.apply(start_command(target, frame), frames_);
  }
}

void Run::start_due(const Frame& frame) {
  const int index = project::number_of(frame);
  const auto is_due = [&](const PlannedTarget& target) { return has_reached(frame, target.request.start); };
  if (std::ranges::none_of(plan_.waiting, is_due)) return;
  for (const PlannedTarget& target : plan_.waiting) {
    if (!is_due(target)) continue;
    executor_.apply(start_command(target, index), frames_);
    if (target.request.prompt) warn_of_twin(target, index);
    // The fovea has just encoded this target's crop, which starting it needs too. Without one, they start together.
    if (document().fovea) executor_.prepare({index, index + 1}, frames_);
  }
  executor_.prepare({index, index + 1}, frames_);
  std::erase_if(plan_.waiting, is_due);
}

void Run::warn_of_twin(const PlannedTarget& target, int frame) const {
  constexpr float twin_overlap = 0.9F;  // Two points on one thing give outlines that differ only along the edge.
  const Mask mask = document().row(target.id, frame)->mask.unpacked();
  for (const Observation& other : document().observations_at(frame)) {
    if (other.id == target.id || overlap_of(other.mask.unpacked(), mask) <= twin_overlap) continue;
    return spec_.warn(fmt::format("{} is the same thing as target {}; each point adds a target of its own",
                                  target_text(target.request), other.id));
  }
}

/// Runs the project's commands and the plan's. False if it was stopped.
bool Run::track(const RunProgress& progress) {
  frames_.forget();  // The clip has moved the source.
  const std::size_t stored_count = stored_.commands.size();
  std::vector<project::Command> commands = std::move(stored_.commands);
  std::ranges::move(plan_.commands, std::back_inserter(commands));
  std::int64_t done = 0, total = 0;
  for (const project::Command& command : commands) {
    if (const auto* run = std::get_if<Follow>(&command)) total += std::abs(run->to - run->from);
  }
  for (std::size_t i = 0; i < commands.size(); ++i) {
    try {
      const auto* run = std::get_if<Follow>(&commands[i]);
      if (!run) executor_.apply(commands[i], frames_);
      if (run) project::announce_way_back(*run, std::span(commands).subspan(i + 1), document(), frames_);
      has_new_rows_ |= run && i >= stored_count;
      if (run && !executor_.follow(*run, frames_, [&] { return progress(done++, total); })) return false;
    } catch (const InputError& error) {
      if (i >= stored_count) throw;
      throw OptionError(fmt::format("the project's command {} fails: ", i + 1), message_of(error));
    }
  }
  return true;
}

/// After a stop or a failure. Rows that were tracked forwards from new targets are final, and so are kept as a single
/// pass would keep them. Others replace no finished file, and are not recorded, since a cover that rests on them may
/// leak.
void Run::keep_what_was_tracked(bool may_feed_on) {
  int last = -1;
  for (const auto& [id, target] : document().targets) {
    const int end = target.rows.last_until().value_or(-1);
    if (target.rows.find(end - 1) != nullptr) last = std::max(last, end);
  }
  if (spec_.all_or_nothing || !has_new_rows_ || last < 0) return;
  if (may_feed_on && !plan_.both_ways && spec_.import.empty() && !project::is_project(spec_.source)) {
    const RunProgress to_the_end = [](std::int64_t, std::int64_t) { return true; };
    replaces_ = take_measurements(to_the_end) && feed(to_the_end, last);
    return;
  }
  has_kept_rows_ = true;
  keep_project();
  Sinks of_rows;
  std::ranges::copy_if(sinks_.all, std::back_inserter(of_rows.all),
                       [](const Sink* sink) { return !sink->needs_every_frame(); });
  feed_tracked_frames(document(), of_rows, fed_until_ + 1);
  video_goes_on_ = true;
}

void Run::keep_project() {
  std::filesystem::path file = spec_.save;
  if (file.empty() ? had_track_file_ : is_taken(file)) {
    const std::filesystem::path stem = std::filesystem::path(file.empty() ? spec_.out.path : file).replace_extension();
    for (int number = 1; file.empty() || is_taken(file); ++number)
      file = fmt::format("{}-stopped-{}.saccade", stem.string(), number);
    spec_.warn(fmt::format("earlier files stay, so what was tracked is in '{}'", file.string()));
  }
  if (file.empty()) return;
  ProjectSink(file, watch_, source(), spec_.warn).finish({executor_.project(), {}});
}

bool Run::take_measurements(const RunProgress& progress) {
  const bool draws = document().measuring.draws() && spec_.records();
  if (!draws && !spec_.measures_anything()) return true;
  if (!project::read_camera(document(), executor_.camera(), frames_, [&] { return progress(0, 0); })) return false;
  measurements_ = measure::measure(document(), executor_.project().source);
  return true;
}

bool Run::feed(const RunProgress& progress, int until) {
  const std::string lack = spec_.masks.empty() ? "" : project::unoutlined_text(document());
  if (!lack.empty()) spec_.warn(lack);
  const auto is_quad = [](const auto& entry) { return entry.second.kind() == TargetKind::quad; };
  if (spec_.records() && plan_.styling.effect.shape == Shape::mask && !document().fovea &&
      !std::ranges::all_of(document().targets, is_quad)) {
    spec_.warn("these tracks have no masks, so their boxes stand in");
  }
  int last = document().range.first - 1;
  if (sinks_.needs_every_frame()) {
    project::RowSweep rows(document());
    const int ahead = close_ups_ahead();
    if (ahead > 0) frames_.keep_behind(ahead);
    for (; last < until; ++last) {
      if (!progress(summary_.frames, source().info().frame_count)) break;
      const std::optional<Frame> frame = frames_.at(last + 1);
      if (!frame) break;
      if (ahead > 0 && last + ahead < until) {
        if (const std::optional<Frame> later = frames_.at(last + 1 + ahead)) start_close_ups(*later);
      }
      fed_until_ = last + 1;
      sinks_.add(*frame, rows.at(last + 1));
    }
  } else {
    fed_until_ = project::last_frame;
    last = feed_tracked_frames(document(), sinks_);
    // Frames on which nothing was found have been looked at too.
    if (plan_.finds) summary_.frames = std::min(until, frames_.find_last()) - document().range.first + 1;
  }
  video_goes_on_ = frames_.at(last + 1).has_value();
  return progress(summary_.frames, summary_.frames);
}

void Run::rethrow(const std::exception_ptr& failure, bool outputs_are_whole) const {
  try {
    std::rethrow_exception(failure);
  } catch (const DeviceError& error) {
    std::string kept;
    if (outputs_are_whole && replaces_ && summary_.frames > 0 && !spec_.out.path.empty()) {
      kept = fmt::format("the tracks{} up to frame {} are kept; ", recording_ ? " and the recording" : "",
                         summary_.last_frame);
    }
    const Message message(error.what(), "; ", kept, Option{"--backend", "cpu"}, " needs no GPU");
    if (dynamic_cast<const DeviceMemoryError*>(&error) != nullptr) throw WithMessage<DeviceMemoryError>(message);
    throw WithMessage<DeviceError>(message);
  }
}

}  // namespace saccade
