#include "fovea/model_choice.hpp"

#include "core/segmentation/schedule.hpp"
#include "core/user_folder.hpp"

namespace saccade {

std::filesystem::path ModelLocation::folder() const {
  return is_chosen() ? chosen_ : user_folder("XDG_CACHE_HOME", ".cache") / model_name();
}

bool ModelLocation::has_file() const {
  std::error_code unreachable;
  return std::filesystem::exists(folder() / model_file_name, unreachable);
}

bool ModelLocation::seems_usable() const { return has_file() && written() != shared_->refused.load(); }

Message ModelLocation::how_to_fetch() const {
  return {"the fovea's model is not in ", folder().string(), "; ", ModelFetch{chosen_}, " downloads it (156 MB)"};
}

SharedModel ModelLocation::open() const {
  const std::scoped_lock lock(shared_->mutex);
  if (shared_->model) return shared_->model;
  if (std::error_code unreachable; std::filesystem::is_regular_file(folder(), unreachable)) {
    throw OptionError(folder().string(), " is a file; ", Option{"--model"}, " takes the folder that holds ",
                      model_file_name);
  }
  if (!has_file()) throw OptionError(how_to_fetch());
  try {
    return shared_->model = open_model(folder());
  } catch (const InputError& fault) {
    shared_->refused = written();
    throw OptionError(fault.what(), "; ", ModelFetch{chosen_}, " replaces it");
  }
}

std::filesystem::file_time_type ModelLocation::written() const {
  std::error_code unreachable;
  return std::filesystem::last_write_time(folder() / model_file_name, unreachable);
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
