#include "workbench/workbench.hpp"

#include "io/file_stamp.hpp"
#include "run/detectors.hpp"
#include "workbench/open_project.hpp"
#include "workbench/truth.hpp"

namespace saccade::workbench {
namespace {

using namespace std::chrono_literals;

/// While work is waiting, snapshots come no faster than a screen can use them, and slower for progress alone.
constexpr Clock::duration picture_interval = 7ms;
constexpr Clock::duration progress_interval = 50ms;

/// Ends a slow preview, for the sake of a later request.
struct PreviewDropped {};

const char* task_of(const Request& request) {
  if (std::holds_alternative<Save>(request)) return "Saving";
  if (std::holds_alternative<ImportTracks>(request)) return "Importing";
  return std::holds_alternative<Seek>(request) ? "Seeking" : "";
}

}  // namespace

Workbench::Workbench(const Open& first, Opener opener) : opener_(std::move(opener)), model_(first.spec.fovea.model) {
  if (!first.spec.source.empty()) open(completed(first));
  publish();
  thread_ = std::thread([this] { run(); });
}

Workbench::~Workbench() { finish(); }

void Workbench::finish() {
  last_urgent_ = std::numeric_limits<std::uint64_t>::max();
  requests_.close();
  finishing_.request_stop();
  if (thread_.joinable()) thread_.join();
}

std::uint64_t Workbench::send(Request request) {
  const std::lock_guard lock(send_mutex_);
  // A pick needs what the preview is working on.
  if (!std::holds_alternative<Preview>(request) && !std::holds_alternative<Pick>(request)) last_urgent_ = sent_ + 1;
  requests_.push(std::move(request));
  return ++sent_;
}

std::shared_ptr<const Snapshot> Workbench::snapshot() const {
  const std::lock_guard lock(mutex_);
  return snapshot_;
}

std::optional<Activity> Workbench::activity() const {
  const std::lock_guard lock(mutex_);
  return activity_;
}

void Workbench::on_change(std::function<void()> wake) {
  const std::lock_guard lock(mutex_);
  wake_ = std::move(wake);
}

bool Workbench::lost_output() const {
  const std::lock_guard lock(mutex_);
  return lost_output_;
}

void Workbench::run() {
  Clock::time_point published;
  bool changed = false;
  while (!stopping_) {
    const std::uint64_t handled_before = handled_;
    take_requests();
    begin();
    Clock::duration rest = 1h;
    if (project_) guarded([&] { rest = project_->work(); }, true);
    if (closing_ && (!project_ || project_->wind_down())) {
      begin("Closing");
      close(std::exchange(closing_, std::nullopt)->discard);
      if (next_open_) guarded([&] { open(*std::exchange(next_open_, std::nullopt)); }, false);
      opening_.clear();
      changed = true;
      published = {};
    }
    if (closing_) rest = {};
    if (download_) {
      if (download_->ended()) guarded([&] { finish_download(); }, false);
      rest = std::min(rest, download_ ? progress_interval : 1ms);
      changed = true;
    }

    changed |= (project_ && project_->take_changes()) || snapshot()->model_work;
    const Clock::time_point now = Clock::now();
    const Clock::duration interval = snapshot()->playing ? picture_interval : progress_interval;
    if (handled_ != handled_before || (changed && (rest > 0s || now >= published + interval))) {
      publish();
      published = now;
      changed = false;
    }
    rest -= Clock::now() - now;
    if (rest > 0s) rest_for(rest);
  }
  if (project_) guarded([&] { project_->outputs().record_last_frames(); }, false);
  if (project_) guarded([&] { project_->halt(); }, false);
  close(false);
}

void Workbench::take_requests() {
  std::vector<Request> batch;
  while (!stopping_ && requests_.wait(0ms)) {
    std::optional<Request> request = requests_.pop();
    if (request) batch.push_back(std::move(*request));
    stopping_ = !request;
  }
  for (std::size_t i = 0; i < batch.size(); ++i) {
    // Scrubbing and hovering send requests faster than they can be served; only the last matters.
    const bool fleeting = std::holds_alternative<Seek>(batch[i]) || std::holds_alternative<Preview>(batch[i]);
    if (!fleeting || i + 1 == batch.size() || batch[i + 1].index() != batch[i].index())
      guarded([&] { handle(batch[i]); }, false);
    if (!next_open_) opening_.clear();
    previewing_ = false;
    ++handled_;
  }
}

void Workbench::handle(const Request& request) try {
  begin(task_of(request));
  previewing_ = std::holds_alternative<Preview>(request);
  if (download_ && std::holds_alternative<Cancel>(request)) download_->stop();
  std::visit(
      [&]<class Kind>(const Kind& details) {
        if constexpr (std::is_same_v<Kind, Open>) {
          prepare(completed(details));
        } else if constexpr (std::is_same_v<Kind, Close>) {
          closing_ = details;
        } else if constexpr (std::is_same_v<Kind, FetchModel>) {
          if (!download_) download_ = std::make_unique<ModelDownload>(model_, std::vector<std::string>());
        } else if constexpr (std::is_same_v<Kind, FindTargets>) {
          find(details);
        } else if (project_) {
          project_->handle(details);
        }
      },
      request);
} catch (const PreviewDropped&) {  // NOLINT(bugprone-empty-catch): nothing is shown, and nothing has changed.
}

void Workbench::find(const FindTargets& request) {
  if (!project_) return;
  if (has_models_for(request.classes, model_)) return project_->handle(request);
  if (download_) throw InputError("another model is still being downloaded; try again when it is here");
  download_ = std::make_unique<ModelDownload>(model_, request.classes);
  download_is_for_ = opened_;
}

Open Workbench::completed(Open request) {
  RunSpec& spec = request.spec;
  spec.is_interactive = spec.source_options.index_ahead = true;
  spec.source_options.stop = finishing_.get_token();
  spec.warn = spec.inform = [this](const std::string& text) { notify({Notice::Kind::warning, text}); };
  return with_truth(std::move(request));
}

project::LoadedProject Workbench::reach(const Open& request) {
  opening_ = without_password(request.spec.source);
  begin("Opening " + opening_);
  publish();
  return opener_(request.spec);
}

void Workbench::prepare(const Open& request) {
  // A camera that is to change its mode must be let go first.
  std::error_code unknown;
  const bool may_be_in_use = snapshot()->source.live &&
                             (request.spec.source.starts_with("camera:") || request.spec.source.starts_with("/dev/") ||
                              std::filesystem::is_character_file(request.spec.source, unknown));
  const std::uint64_t stamp = project::is_project(request.spec.source) ? stamp_of(request.spec.source) : 0;
  next_loaded_ = project_ && !may_be_in_use ? std::optional(reach(request)) : std::nullopt;
  next_stamp_ = stamp;
  next_open_ = request;
  closing_ = Close{request.discard || (closing_ && closing_->discard)};
}

void Workbench::open(const Open& request) {
  // Closing may have written the very project that is to be opened.
  if (project::is_project(request.spec.source) && stamp_of(request.spec.source) != next_stamp_) next_loaded_.reset();
  project::LoadedProject loaded = next_loaded_ ? *std::exchange(next_loaded_, std::nullopt) : reach(request);
  project_ = std::make_unique<OpenProject>(
      request, std::move(loaded), [this](Notice notice) { notify(std::move(notice)); },
      [this](float done) { report_pass(done); });
  opening_.clear();
  ++opened_;
}

void Workbench::close(bool discard) {
  if (!project_) return;
  try {
    project_->outputs().close(discard);
  } catch (const std::exception& error) {
    notify({Notice::Kind::error, error.what()});
    const std::lock_guard lock(mutex_);
    lost_output_ = true;
  }
  project_.reset();
}

void Workbench::begin(std::string task) {
  const std::lock_guard lock(mutex_);
  activity_ = {std::move(task), Clock::now()};
}

void Workbench::rest_for(Clock::duration time) {
  {
    const std::lock_guard lock(mutex_);
    activity_.reset();
  }
  requests_.wait(std::chrono::ceil<std::chrono::milliseconds>(time));
}

void Workbench::publish() {
  auto snapshot = std::make_shared<Snapshot>();
  // If a view fails, the second try leaves it out.
  for (int tries = 0; tries < 2 && project_ && !snapshot->picture; ++tries) {
    guarded([&] { project_->describe(*snapshot); }, true);
  }
  snapshot->requests_handled = handled_;
  snapshot->opening = opening_;
  snapshot->opened = opened_;
  snapshot->has_model = model_.seems_usable();
  if (download_) snapshot->model_work = {"Downloading the model", download_->share_done()};
  replace_snapshot(std::move(snapshot));
}

void Workbench::report_pass(float done) {
  if (previewing_ && last_urgent_ > handled_ + 1) throw PreviewDropped{};
  if (Clock::now() < last_published_ + 2 * progress_interval) return;
  auto busy = std::make_shared<Snapshot>(*snapshot());
  busy->model_work = {"Outlining", done};
  replace_snapshot(std::move(busy));
}

void Workbench::finish_download() {
  const std::unique_ptr<ModelDownload> done = std::move(download_);
  done->check();
  if (!done->classes().empty()) {
    for (const PublishedModel* model : models_for(done->classes()))
      notify({Notice::Kind::done, std::string("The model is here: ") + model->credit});
    if (project_ && download_is_for_ == opened_) project_->handle(FindTargets{done->classes()});
    return;
  }
  notify({Notice::Kind::done, "The model is here: SAM 2.1, by Meta, under the Apache License 2.0"});
  if (project_ && !snapshot()->document.fovea)
    project_->handle(project::Command(project::UseFovea{true, {}, segmentation::usual_schedule(snapshot()->backend)}));
}

void Workbench::replace_snapshot(std::shared_ptr<const Snapshot> snapshot) {
  last_published_ = Clock::now();
  const std::lock_guard lock(mutex_);
  snapshot_ = std::move(snapshot);
  if (wake_) wake_();
}

void Workbench::notify(Notice notice) {
  notice.text = without_password(std::move(notice.text));
  notices_.push(std::move(notice));
  const std::lock_guard lock(mutex_);
  if (wake_) wake_();
}

void Workbench::guarded(const std::function<void()>& action, bool halts) {
  try {
    try {
      action();
    } catch (const DeviceError& error) {
      if (!project_) throw;
      notify({Notice::Kind::error, std::string(error.what()) + ". The work so far is kept, and the CPU takes over"});
      project_->leave_gpu(error.what());
    }
  } catch (const std::exception& error) {
    notify({Notice::Kind::error, error.what()});
    if (project_ && halts) project_->halt();
  }
}

}  // namespace saccade::workbench
