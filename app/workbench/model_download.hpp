#pragma once

#include <atomic>
#include <future>

#include "run/download/download.hpp"

namespace saccade::workbench {

/// Fetches the models that find some classes, or with none the fovea's, on a thread of its own. Destroying it stops
/// that.
class ModelDownload {
 public:
  ModelDownload(const ModelLocation& location, std::vector<std::string> classes)
      : classes_(std::move(classes)), result_(std::async(std::launch::async, [this, location] {
          const auto progress = [this](std::int64_t done, std::int64_t total) {
            done_ = static_cast<float>(done) / static_cast<float>(total);
            return !stopped_;
          };
          classes_.empty() ? fetch_model(fovea_model, location, progress)
                           : fetch_models_for(classes_, location, progress);
        })) {}
  ~ModelDownload() { stop(); }
  ModelDownload(const ModelDownload&) = delete;
  ModelDownload& operator=(const ModelDownload&) = delete;

  void stop() { stopped_ = true; }
  [[nodiscard]] const std::vector<std::string>& classes() const { return classes_; }
  [[nodiscard]] float share_done() const { return done_; }
  [[nodiscard]] bool ended() const { return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }

  /// Once it has ended: throws what it failed with, if it did.
  void check() { result_.get(); }

 private:
  std::vector<std::string> classes_;
  std::atomic<bool> stopped_ = false;
  std::atomic<float> done_ = 0;
  std::future<void> result_;
};

}  // namespace saccade::workbench
