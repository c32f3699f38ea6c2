// The part of the pipeline that joins the roster of found targets to the trackers.
#include "core/regions.hpp"
#include "library/finding/roster.hpp"
#include "library/pipeline.hpp"

namespace saccade {

void Pipeline::find(const Frame& frame, std::vector<Track> carried, const std::optional<finding::Report>& report) {
  const Box picture = picture_of(frame.image);
  std::vector<Box> drawn;
  if (report) drawn.assign(report->drawn.begin(), report->drawn.end());
  for (const Observation& row : observations_) {
    carried.push_back({row.id, row.box(), row.confidence, row.state});
    if (row.geometry.kind() != TargetKind::marker && row.state != TrackState::lost && !is_found(row.id))
      drawn.push_back(row.box());
  }
  roster_->advance(carried);
  if (report) roster_->take(*report, fast_.engine(), picture, drawn, max_targets - static_cast<int>(carried.size()));
  const finding::Orders& orders = roster_->conclude(picture);

  for (const TargetId id : orders.ends) stop(id);
  // The fovea is spared what is on probation.
  std::vector<TargetPlace> probationers;
  for (const Track& start : orders.starts) {
    if (start.id < 0) {
      probationers.push_back({start.id, start.box});
    } else {
      const Turn turn = holds(start.id) ? observation(start.id).turn() : Turn{};
      learn(frame, std::array{TargetStart{start.id, select(frame, Geometry(start.box, turn))}});
    }
  }
  if (!probationers.empty()) {
    if (scheduler_) scheduler_->settle();
    fast_.start(probationers);
  }
  for (const finding::Member& member : roster_->members()) {
    if (member.is_on_probation()) continue;
    Observation& row = observations_[place_of(member.id())];
    const Track& track = member.track();
    row.geometry = {track.box, row.turn()};
    row.confidence = track.confidence;
    row.state = track.state;
    if (track.state == TrackState::lost) row.mask = {};
    row.origin = Origin::tracked;
    row.name = member.name();
    row.is_found = true;
  }
}

bool Pipeline::is_found(TargetId id) const { return roster_ && roster_->find(id) != nullptr; }

const finding::Hindsight& Pipeline::hindsight() const {
  static const finding::Hindsight none;
  return roster_ ? roster_->hindsight() : none;
}

void Pipeline::stop_finding() {
  if (!roster_) return;
  for (const finding::Member& member : roster_->members()) stop(member.id());
  roster_.reset();
}

}  // namespace saccade
