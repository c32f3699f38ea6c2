#include "engine/model/location.hpp"

#include <fmt/format.h>

#include "common/file_names.hpp"
#include "common/file_stamp.hpp"
#include "fovea/tracker_pair.hpp"

namespace saccade {

std::filesystem::path usual_model_folder() { return user_folder("XDG_CACHE_HOME", ".cache") / "sam2.1-hiera-tiny"; }

bool ModelLocation::has_file() const {
  std::error_code unreachable;
  return std::filesystem::exists(folder() / fovea::model_file_name, unreachable);
}

bool ModelLocation::seems_usable() const {
  const std::uint64_t stamp = stamp_of(folder() / fovea::model_file_name);
  return stamp != 0 && stamp != shared_->refused;
}

std::string ModelLocation::fetch_command() const {
  return is_chosen() ? "'saccade model fetch' with the same --model" : "'saccade model fetch'";
}

std::string ModelLocation::how_to_fetch() const {
  return fmt::format("the fovea's model is not in {}; {} downloads it (156 MB)", folder().string(), fetch_command());
}

fovea::Model ModelLocation::open() const {
  const std::scoped_lock lock(shared_->mutex);
  if (shared_->model) return *shared_->model;
  if (std::error_code unreachable; std::filesystem::is_regular_file(folder(), unreachable)) {
    throw InputError(
        fmt::format("{} is a file; --model takes the folder that holds {}", folder().string(), fovea::model_file_name));
  }
  if (!has_file()) throw InputError(how_to_fetch());
  try {
    return shared_->model.emplace(folder());
  } catch (const InputError& fault) {
    shared_->refused = stamp_of(folder() / fovea::model_file_name);
    throw InputError(fmt::format("{}; {} replaces it", fault.what(), fetch_command()));
  }
}

std::optional<fovea::Model> choose_model(const FoveaOptions& options, Backend backend, std::string_view needed_by,
                                         const Warn& warn) {
  if (options.mode == FoveaMode::off) {
    if (!needed_by.empty()) throw InputError(fmt::format("{} needs the fovea, but --fovea is off", needed_by));
    return std::nullopt;
  }
  if (options.mode == FoveaMode::on || !needed_by.empty()) {
    fovea::Model model = options.model.open();
    if (const std::string obstacle = fovea::obstacle_on(backend); !obstacle.empty()) throw DeviceError(obstacle);
    return model;
  }
  if (backend != Backend::cuda && !options.model.is_chosen()) return std::nullopt;
  std::optional<fovea::Model> model = options.model.has_file() ? std::optional(options.model.open()) : std::nullopt;
  std::string obstacle = model ? fovea::obstacle_on(backend) : options.model.how_to_fetch();
  if (model && backend != Backend::cuda) obstacle = "on the CPU the fovea runs only with --fovea on";
  if (obstacle.empty()) return model;
  warn("the fast tracker works alone: " + obstacle);
  return std::nullopt;
}

}  // namespace saccade
