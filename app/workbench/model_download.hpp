#pragma once

#include <atomic>
#include <future>

#include "run/download/download.hpp"

namespace saccade::workbench {

/// Fetches the fovea's model on a thread of its own. Destroying it stops that.
class ModelDownload {
 public:
  explicit ModelDownload(const std::filesystem::path& folder)
      : result_(std::async(std::launch::async, [this, folder] {
          fetch_model(fovea_model, ModelLocation(folder), [this](std::int64_t done, std::int64_t total) {
            done_ = static_cast<float>(done) / static_cast<float>(total);
            return !stopped_;
          });
        })) {}
  ~ModelDownload() { stop(); }
  ModelDownload(const ModelDownload&) = delete;
  ModelDownload& operator=(const ModelDownload&) = delete;

  void stop() { stopped_ = true; }
  [[nodiscard]] float share_done() const { return done_; }
  [[nodiscard]] bool ended() const { return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }

  /// Once it has ended: throws what it failed with, if it did.
  void check() { result_.get(); }

 private:
  std::atomic<bool> stopped_ = false;
  std::atomic<float> done_ = 0;
  std::future<void> result_;
};

}  // namespace saccade::workbench
