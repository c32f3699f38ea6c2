#pragma once

#include <atomic>
#include <future>
#include <mutex>

#include "core/warn.hpp"
#include "fovea/model.hpp"

// Whether a pipeline gets the fovea. The program and Python both ask here.
namespace saccade {

enum class FoveaMode : std::uint8_t { automatic, on, off, sparse };

/// Where the models are, or are to be. Copies share the fovea's once it is open, on any thread.
class ModelLocation {
 public:
  ModelLocation() = default;
  explicit ModelLocation(std::filesystem::path folder) : chosen_(std::move(folder)) {}

  /// Each has its own under $XDG_CACHE_HOME/saccade. A chosen folder holds the fovea's file, and the others' folders.
  [[nodiscard]] std::filesystem::path folder(const PublishedModel& model = fovea_model) const;
  [[nodiscard]] std::filesystem::path file(const PublishedModel& model) const { return folder(model) / model.file; }
  [[nodiscard]] bool is_chosen() const { return !chosen_.empty(); }
  [[nodiscard]] bool has_file(const PublishedModel& model = fovea_model) const;
  /// Whether the fovea's has a file that open() has not refused.
  [[nodiscard]] bool seems_usable() const;
  [[nodiscard]] Message how_to_fetch(const PublishedModel& model = fovea_model) const;
  [[nodiscard]] Message how_to_replace(const InputError& fault, const PublishedModel& model) const;

  /// The fovea's. Throws InputError if the file is missing or unusable.
  [[nodiscard]] SharedModel open() const;

 private:
  struct Shared {
    std::mutex mutex;
    SharedModel model;
    std::atomic<std::filesystem::file_time_type> refused{};  ///< When the file that open() refused was written.
  };

  [[nodiscard]] std::filesystem::file_time_type written() const;
  [[nodiscard]] ModelFetch fetch_of(const PublishedModel& model) const;

  std::filesystem::path chosen_;
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

struct FoveaOptions {
  FoveaMode mode = FoveaMode::off;
  ModelLocation model{};
};

/// What cannot do without the fovea.
struct FoveaNeed {
  Message by{};            ///< Empty if nothing needs it.
  bool is_output = false;  ///< It only asks for something to be written, so a person would expect the same rows.
};

/// For a program's start: opens the model on another thread, and with CUDA loads it, while the caller starts CUDA and
/// opens its source. A fault is left for choose_model() or the pipeline to meet again. The future waits as it ends.
[[nodiscard]] std::future<void> load_ahead(const FoveaOptions& options, const Settings& settings);

/// The schedule of the fovea, if that runs. Masks that are written come from a pass on every frame.
[[nodiscard]] Schedule choose_schedule(FoveaMode mode, Backend backend, const FoveaNeed& need);

/// For summaries and reports: which mode ran.
[[nodiscard]] inline std::string fovea_text(bool runs, bool is_sparse) {
  return !runs ? "without the fovea" : is_sparse ? "with the sparse fovea" : "with the fovea";
}

/// The model, if a pipeline on `backend`, which is `cuda` or `cpu`, is to have the fovea. Throws InputError or
/// DeviceError if it is demanded and unavailable. It tells `inform` if the fovea is only missed, and if an output turns
/// it from sparse to every frame.
[[nodiscard]] SharedModel choose_model(const FoveaOptions& options, Backend backend, const FoveaNeed& need,
                                       const Warn& inform);

}  // namespace saccade
