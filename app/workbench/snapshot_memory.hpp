#pragma once

#include <map>
#include <saccade/settings.hpp>

#include "media/frame.hpp"

namespace saccade::workbench {

/// Recycled memory for what a snapshot owns, where a backend works: on the device for CUDA, else on the host. Buffers
/// may outlive it, and be let go on any thread. Every copy is complete when its call returns.
class SnapshotMemory {
 public:
  explicit SnapshotMemory(Backend backend);

  [[nodiscard]] Memory memory() const { return storage_ == Storage::device ? Memory::device : Memory::host; }

  /// Uninitialised.
  [[nodiscard]] std::shared_ptr<void> buffer(std::size_t bytes);

  /// `data` lies in this kind of memory, or on the host.
  [[nodiscard]] std::shared_ptr<const void> copy(const void* data, std::size_t bytes);

  /// The frame in this kind of memory: itself, if it lies there already.
  [[nodiscard]] Frame bring(const Frame& frame) const;

  /// For work that fills a buffer; wait() completes it.
  [[nodiscard]] Stream stream() const { return {stream_.get()}; }
  void wait() const;

 private:
  Storage storage_;
  FramePool frames_;
  std::map<std::size_t, FramePool> buffers_;  ///< By size, a power of two.
  std::shared_ptr<void> stream_;              ///< Null on the host.
};

}  // namespace saccade::workbench
