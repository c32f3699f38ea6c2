#include "run/tracking_back.hpp"

#include <algorithm>

#include "core/regions.hpp"
#include "core/segmentation/measurement.hpp"
#include "library/finding/parameters.hpp"

namespace saccade::project {
namespace {

/// A box that the picture's edge cuts often holds much background, on which a tracker stays sure for ever.
bool may_overrule(const Observation& row, const Image& image) {
  return row.confidence >= finding::parameters::overruling_confidence &&
         !finding::is_at_edge(row.box(), picture_of(image));
}

Box at_least_as_large(const Box& box, const Box& other, const Image& image) {
  const Box grown = segmentation::box_at(segmentation::centre_of(box), std::max(box.width, other.width),
                                         std::max(box.height, other.height));
  return finding::trackable_part(grown, picture_of(image)).value_or(box);
}

}  // namespace

std::vector<std::vector<Observation>> track_back(std::span<const Lead> leads, Pipeline& pipeline, FrameStore& frames,
                                                 const IsTaken& is_taken) {
  std::vector<std::vector<Observation>> tracks(leads.size());
  std::vector<int> doubts(leads.size());  // How many rows at the end of each are not sure.
  if (leads.empty()) return tracks;
  const int earliest = std::ranges::min(leads, {}, &Lead::frame).frame;
  for (int index = std::ranges::max(leads, {}, &Lead::frame).frame;
       index >= earliest || !pipeline.observations().empty(); --index) {
    const std::optional<Frame> frame = frames.at(index);
    if (!frame) break;
    // The pipeline knows each lead by its place in the list.
    std::vector<TargetId> ended;
    for (Observation row : pipeline.step(*frame)) {
      const TargetId place = std::exchange(row.id, leads[row.id].id);
      const Lead& lead = leads[place];
      const bool must_stay = lead.is_for_cover && index >= lead.wary_before;
      if (must_stay && row.state == TrackState::lost) row.state = TrackState::uncertain;
      const bool overrules = !lead.is_for_cover && index < lead.wary_before;
      const bool is_there =
          row.state != TrackState::lost && (!overrules || may_overrule(row, frame->image)) && !is_taken(row, index);
      if (is_there) {
        if (lead.is_for_cover) row.geometry = {at_least_as_large(row.box(), lead.box, frame->image), row.turn()};
        tracks[place].push_back(row);
        doubts[place] = must_stay || row.state == TrackState::tracking ? 0 : doubts[place] + 1;
      }
      if (!is_there || doubts[place] > finding::parameters::doubtful_frames || index <= lead.first)
        ended.push_back(place);
    }
    for (const TargetId place : ended) pipeline.end(place);
    std::vector<TargetStart> starts;
    for (TargetId place = 0; place < std::ssize(leads); ++place) {
      if (leads[place].frame == index) starts.push_back({place, {leads[place].box}});
    }
    pipeline.start(*frame, starts);
  }
  pipeline.end_if([](TargetId) { return true; });
  for (std::size_t place = 0; place < tracks.size(); ++place)
    tracks[place].resize(tracks[place].size() - doubts[place]);
  return tracks;
}

}  // namespace saccade::project
