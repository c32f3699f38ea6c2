#include "fovea/model_choice.hpp"

#include "core/segmentation/schedule.hpp"
#include "core/user_folder.hpp"
#include "library/fast_tracker.hpp"

namespace saccade {

std::filesystem::path ModelLocation::folder(const PublishedModel& model) const {
  if (!is_chosen()) return user_folder("XDG_CACHE_HOME", ".cache") / model.folder;
  return &model == &fovea_model ? chosen_ : chosen_ / model.folder;
}

bool ModelLocation::has_file(const PublishedModel& model) const {
  std::error_code unreachable;
  return std::filesystem::exists(file(model), unreachable);
}

bool ModelLocation::seems_usable() const { return has_file() && written() != shared_->refused.load(); }

ModelFetch ModelLocation::fetch_of(const PublishedModel& model) const {
  return {chosen_, &model == &fovea_model ? "" : model.name};
}

Message ModelLocation::how_to_fetch(const PublishedModel& model) const {
  return {model.role, " is not in ",   folder(model).string(),
          "; ",       fetch_of(model), " downloads it (" + model.size_text() + ")"};
}

Message ModelLocation::how_to_replace(const InputError& fault, const PublishedModel& model) const {
  return {fault.what(), "; ", fetch_of(model), " replaces it"};
}

SharedModel ModelLocation::open() const {
  const std::scoped_lock lock(shared_->mutex);
  if (shared_->model) return shared_->model;
  if (std::error_code unreachable; std::filesystem::is_regular_file(folder(), unreachable)) {
    throw OptionError(folder().string(), " is a file; ", Option{"--model"}, " takes the folder that holds ",
                      fovea_model.file);
  }
  if (!has_file()) throw OptionError(how_to_fetch());
  try {
    return shared_->model = open_model(folder());
  } catch (const InputError& fault) {
    shared_->refused = written();
    throw OptionError(how_to_replace(fault, fovea_model));
  }
}

std::filesystem::file_time_type ModelLocation::written() const {
  std::error_code unreachable;
  return std::filesystem::last_write_time(file(fovea_model), unreachable);
}

std::future<void> load_ahead(const FoveaOptions& options, const Settings& settings) {
  if (options.mode == FoveaMode::off || !options.model.has_file()) return {};
  return std::async(std::launch::async, [model = options.model, asked = settings.backend] {
    const SharedModel opened = model.open();
    if (resolve_backend(asked) != Backend::cuda) return;
    opened->load({.backend = Backend::cuda, .tuning = {}},
                 segmentation::crop_side_of(Schedule::every_frame, Backend::cuda));
  });
}

Schedule choose_schedule(FoveaMode mode, Backend backend, const FoveaNeed& need) {
  if (mode == FoveaMode::on || (need.is_output && !need.by.empty())) return Schedule::every_frame;
  return mode == FoveaMode::sparse ? Schedule::sparse : segmentation::usual_schedule(backend);
}

SharedModel choose_model(const FoveaOptions& options, Backend backend, const FoveaNeed& need, const Warn& inform) {
  if (options.mode == FoveaMode::off) {
    if (!need.by.empty()) throw OptionError(need.by, " needs the fovea, but ", Option{"--fovea"}, " is off");
    return nullptr;
  }
  if (options.mode != FoveaMode::automatic || !need.by.empty()) {
    SharedModel model = options.model.open();
    if (choose_schedule(options.mode, backend, {}) == Schedule::sparse && need.is_output && !need.by.empty()) {
      inform({need.by, " needs the fovea, so the rows are those of ", Option{"--fovea", "on"},
              ", with a pass on every frame"});
    }
    return model;
  }
  if (options.model.has_file()) return options.model.open();
  if (backend == Backend::cuda || options.model.is_chosen())
    inform({"the fast tracker works alone: ", options.model.how_to_fetch()});
  return nullptr;
}

}  // namespace saccade
