#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>
#include <saccade/fovea.hpp>

#include "common/warn.hpp"

namespace saccade {

enum class FoveaMode : std::uint8_t { automatic, on, off };

/// $XDG_CACHE_HOME/saccade/sam2.1-hiera-tiny.
[[nodiscard]] std::filesystem::path usual_model_folder();

/// Where the fovea's model is, or is to be. Copies share the model once it is open, on any thread.
class ModelLocation {
 public:
  ModelLocation() = default;
  explicit ModelLocation(std::filesystem::path folder) : chosen_(std::move(folder)) {}

  [[nodiscard]] std::filesystem::path folder() const { return chosen_.empty() ? usual_model_folder() : chosen_; }
  [[nodiscard]] bool is_chosen() const { return !chosen_.empty(); }
  [[nodiscard]] bool has_file() const;
  /// Whether it has a file that open() has not refused.
  [[nodiscard]] bool seems_usable() const;

  /// One line that says how to get the model.
  [[nodiscard]] std::string how_to_fetch() const;

  /// Throws InputError if the file is missing or unusable.
  [[nodiscard]] fovea::Model open() const;

 private:
  struct Shared {
    std::mutex mutex;
    std::optional<fovea::Model> model;
    std::atomic<std::uint64_t> refused = 0;  ///< The stamp of the file that open() refused.
  };

  [[nodiscard]] std::string fetch_command() const;

  std::filesystem::path chosen_;
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

struct FoveaOptions {
  FoveaMode mode = FoveaMode::off;
  ModelLocation model{};
};

/// The model, if a run on `backend` is to have the fovea. `needed_by` names an option that cannot do without, if there
/// is one. Throws InputError or DeviceError if it is demanded and unavailable, and warns if it is only missed.
[[nodiscard]] std::optional<fovea::Model> choose_model(const FoveaOptions& options, Backend backend,
                                                       std::string_view needed_by, const Warn& warn);

}  // namespace saccade
