#pragma once

#include <future>
#include <mutex>

#include "media/converter.hpp"
#include "workbench/work.hpp"

namespace saccade::workbench {

/// Makes a small picture of each found target. Those of a file are read on another thread, as the window asks for them.
class Thumbnails {
 public:
  explicit Thumbnails(Work& work) : work_(work) {}
  ~Thumbnails() { is_dropped_ = true; }
  Thumbnails(const Thumbnails&) = delete;
  Thumbnails& operator=(const Thumbnails&) = delete;

  /// Returns whether some are being read.
  bool work();

  /// Gives it those that are asked for, with nothing to be made out in any that a cover would lie on.
  void describe(Snapshot& snapshot) const;

 private:
  struct Cut {
    Box box;  ///< The target's.
    std::shared_ptr<const Thumbnail> plain, blurred;
  };
  struct Order {
    int frame = 0;
    TargetId target = 0;
    Box box;
  };

  [[nodiscard]] static Cut cut(const Order& order, const Frame& frame, Converter& converter);
  [[nodiscard]] bool is_current(TargetId id, const Cut& made) const;
  [[nodiscard]] bool is_due(TargetId id, const Observation& row) const;
  [[nodiscard]] bool is_under_cover(TargetId id, const Thumbnail& thumbnail) const;
  void cut_passing_frame();
  void order_wanted();
  void read(const std::vector<Order>& orders, const std::string& name, const SourceOptions& options);

  Work& work_;
  std::map<TargetId, Cut> cuts_;
  std::vector<TargetId> wanted_;
  std::uint64_t revision_ = 0;  ///< Of the rows by which they were last ordered.
  Clock::time_point due_;

  // While it is reading, these belong to the other thread.
  Converter converter_;
  std::unique_ptr<Source> source_;
  int next_frame_ = 0;

  std::mutex mutex_;
  std::map<TargetId, Cut> arrived_;
  std::atomic<bool> is_dropped_ = false;
  std::future<void> reading_;  ///< Last, since its thread uses the above.
};

}  // namespace saccade::workbench
