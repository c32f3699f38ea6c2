#pragma once

#include <memory>

#include "engine/driver.hpp"
#include "formats/project/document.hpp"

namespace saccade::project {

/// Targets of a document that one driver is carrying, all from the same frame in the same direction.
class TargetGroup {
 public:
  using MakeDriver = std::function<std::unique_ptr<Driver>()>;

  /// The driver is made when the first target joins.
  explicit TargetGroup(MakeDriver make_driver) : make_driver_(std::move(make_driver)) {}

  [[nodiscard]] bool empty() const { return !driver_ || driver_->empty(); }
  [[nodiscard]] bool holds(TargetId target) const { return driver_ && driver_->holds(target); }
  [[nodiscard]] int frame() const { return frame_; }
  [[nodiscard]] bool stands_at(int frame, int direction) const {
    return !empty() && frame_ == frame && direction_ == direction;
  }

  /// Drops every member, and stands at `frame`.
  void move_to(int frame, int direction);

  /// False if the box has too little texture to follow. Its angles go on from `angle`.
  bool add(TargetId target, const Frame& frame, Selection selection, float angle = 0);
  void drop_if(const std::function<bool(TargetId)>& leaves);

  /// Moves on to `frame`. The tracks last until the group's next call.
  std::span<const Track> update(const Frame& frame);

  /// Of a track that the last update, on `frame`, gave.
  [[nodiscard]] Row row_of(const Track& track, const Frame& frame) const;

  void tune(const Tuning& tuning);
  void time_stages(bool on) { timed_ = on; }

  /// Of a group that is not empty.
  [[nodiscard]] Driver& driver() const { return *driver_; }

 private:
  MakeDriver make_driver_;
  std::unique_ptr<Driver> driver_;
  std::map<TargetId, float> first_angles_;
  int frame_ = 0;
  int direction_ = 1;
  bool timed_ = false;
};

}  // namespace saccade::project
