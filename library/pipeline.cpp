#include "library/pipeline.hpp"

#include <algorithm>

#include "core/checks.hpp"
#include "core/image_layout.hpp"
#include "core/message.hpp"
#include "core/regions.hpp"
#include "core/segmentation/close_up.hpp"
#include "core/segmentation/edge.hpp"
#include "library/blank_patch.hpp"
#include "library/finding/roster.hpp"

namespace saccade {
namespace {

Geometry geometry_of(TargetKind kind, const tracking::Estimate& estimate, Turn turn) {
  if (kind == TargetKind::quad) return {estimate.corners.quad(), turn};
  const tracking::Vec2 middle = estimate.corners.mean();
  return {Marker{middle.x, middle.y}, turn, estimate.corners.size()};
}

}  // namespace

Pipeline::Pipeline(PipelineConfig config) : fast_(config.settings) {
  if (!(config.live_fps >= 0)) throw InputError("live_fps must be 0 or more");
  fast_.configure(config.settings.tuning, config.ablation);
  if (config.model) {
    const int side = segmentation::crop_side_of(config.schedule, backend());
    scheduler_ = make_scheduler(config.model->make_segmenter(fast_.settings(), side),
                                segmentation::effort_of(config.schedule, backend()), fast_, config.live_fps,
                                std::move(config.progress));
  }
  observations_.reserve(max_targets);
  headings_.reserve(max_targets);
  tracks_.reserve(max_targets);
}

Pipeline::~Pipeline() = default;

Selection Pipeline::select(const Frame& frame, const Geometry& drawn) {
  check_image(frame.image);
  check_geometry(drawn, frame.image.width, frame.image.height);
  if (drawn.kind() == TargetKind::marker) {
    load(frame);
    if (is_blank_at(fast_.engine(), drawn.centre()))
      throw InputError(geometry_text(drawn) + " is on a blank patch; put it on a spot or a corner");
  }
  if (drawn.kind() != TargetKind::box || !scheduler_ || !scheduler_->waits_for_passes()) return {drawn};
  load(frame);
  return {drawn, scheduler_->selector().outline(drawn.box())};
}

Selection Pipeline::select(const Frame& frame, const Prompt& prompt) {
  Mask mask = meaning_of(frame, prompt);
  if (mask.runs.empty())
    throw InputError("there is nothing to outline at " + click_text(prompt.clicks.front()) + "; draw a box");
  return {bounds_of(mask), std::move(mask)};
}

Mask Pipeline::preview(const Frame& frame, const Prompt& prompt) { return close_up(frame, meaning_of(frame, prompt)); }

Mask Pipeline::close_up(const Frame& frame, const Mask& rough) {
  check_image(frame.image);
  if (!scheduler_) throw OptionError("a close-up needs the fovea, which ", Option{"--fovea", "on"}, " turns on");
  if (rough.runs.empty()) return {};
  const Box bounds = bounds_of(rough);
  if (shared_area(bounds, picture_of(frame.image)) < area_of(bounds))
    throw InputError("a close-up needs the frame in which the mask was found, and this one is smaller");
  load(frame);
  const Mask mask = scheduler_->selector().close_up(rough, segmentation::close_up_side(backend()));
  const segmentation::FrameSize size{frame.image.width, frame.image.height};
  const segmentation::Edge::Area area = segmentation::Edge::area_round(mask, size);
  const std::size_t count = static_cast<std::size_t>(area.height) * size.width;
  rows_on_host_.resize(std::max(rows_on_host_.size(), count));
  tracking::Engine& engine = fast_.engine();
  engine.copy(rows_on_host_.data(), engine.frame().pyramid.pixels + area.top * size.width, count * sizeof(Pixel));
  return segmentation::fitted_to(rows_on_host_.data(), size, mask);
}

Mask Pipeline::meaning_of(const Frame& frame, const Prompt& prompt) {
  check_image(frame.image);
  check_clicks(prompt.clicks, frame.image.width, frame.image.height);
  check_extent(prompt.extent);
  if (!scheduler_) throw OptionError("a point needs the fovea, which ", Option{"--fovea", "on"}, " turns on");
  load(frame);
  return scheduler_->selector().outline(prompt.clicks).at(static_cast<std::size_t>(prompt.extent));
}

void Pipeline::start(const Frame& frame, std::span<const TargetStart> targets) {
  learn(frame, targets);
  if (!roster_) return;
  for (const TargetStart& target : targets) roster_->forget(target.id);
}

void Pipeline::learn(const Frame& frame, std::span<const TargetStart> targets) {
  if (targets.empty()) return;
  std::vector<TargetPlace> places;
  std::vector<TargetStart> boxes;
  for (const TargetStart& target : targets) {
    places.push_back({target.id, target.selection.geometry, target.resume_at});
    if (scheduler_ && target.selection.geometry.kind() == TargetKind::box) boxes.push_back(target);
  }
  check_image(frame.image);
  fast_.check_start(places, frame.image.width, frame.image.height);
  load(frame);
  if (scheduler_) scheduler_->settle();
  for (const TargetPlace& target : places) {
    if (holds(target.id) && observation(target.id).geometry.kind() != target.geometry.kind()) stop(target.id);
  }
  fast_.start(places);
  for (const auto& [id, geometry, resume_at] : places) {
    const std::size_t place = place_of(id);
    if (!holds(id)) {
      observations_.emplace(observations_.begin() + place);
      headings_.emplace(headings_.begin() + place);
    }
    observations_[place] = {
        .id = id, .geometry = resume_at.value_or(geometry), .time_s = frame.time_s, .origin = Origin::drawn};
  }
  if (!boxes.empty()) scheduler_->start(boxes);
  for (const TargetStart& target : targets) {
    const std::size_t place = place_of(target.id);
    observations_[place].mask = PackedMask(mask(target.id));
    headings_[place] = Heading(observations_[place].turn(), whole_mask(target.id), fast_.settings().pixel_aspect);
  }
}

void Pipeline::end(TargetId id) {
  stop(observation(id).id);
  if (roster_) roster_->forget(id);
}

void Pipeline::stop(TargetId id) {
  if (scheduler_) scheduler_->settle();
  if (id < 0) return fast_.remove(id);
  const bool had_fovea = has_fovea(id);
  fast_.remove(id);
  const std::size_t place = place_of(id);
  observations_.erase(observations_.begin() + place);
  headings_.erase(headings_.begin() + place);
  if (had_fovea) scheduler_->remove(id);
}

void Pipeline::end_if(const std::function<bool(TargetId)>& leaves) {
  std::vector<TargetId> leaving;
  std::ranges::copy_if(fast_.ids(), std::back_inserter(leaving), [&](TargetId id) { return id >= 0 && leaves(id); });
  for (const TargetId id : leaving) end(id);
}

std::span<const Observation> Pipeline::step(const Frame& frame, const std::optional<Frame>& upcoming,
                                            const std::optional<finding::Report>& report) {
  check_image(frame.image);
  if (report) finding::check_detections(report->detections);
  if (report && !roster_) roster_ = std::make_unique<finding::Roster>();
  if (fast_.ids().empty() && (!report || report->detections.empty())) {
    if (roster_) find(frame, {}, report);
    return {};
  }
  load(frame);
  if (upcoming) {
    const Image copy = fast_.engine().fetch_ahead(upcoming->image);
    fetched_ = *upcoming;
    fetched_.image = copy;
  }
  const std::span<const tracking::Estimate> estimates = fast_.update();
  const auto probationers = estimates.first(estimates.size() - observations_.size());
  follow(frame, estimates.last(observations_.size()));
  if (estimates.empty()) fast_.engine().settled();  // Nothing else need wait until the image has been read.
  if (roster_) find(frame, {probationers.begin(), probationers.end()}, report);
  return observations_;
}

void Pipeline::follow(const Frame& frame, std::span<const tracking::Estimate> estimates) {
  if (estimates.empty()) return;
  tracks_.clear();
  for (std::size_t place = 0; place < estimates.size(); ++place) {
    if (observations_[place].geometry.kind() == TargetKind::box) tracks_.push_back(estimates[place]);
  }
  if (scheduler_) scheduler_->update(tracks_);
  auto next_box = tracks_.begin();
  for (std::size_t place = 0; place < estimates.size(); ++place) {
    const tracking::Estimate& estimate = estimates[place];
    const TargetKind kind = observations_[place].geometry.kind();
    const Track track = kind == TargetKind::box ? *next_box++ : Track(estimate);
    const Turn turn = headings_[place].next(estimate, whole_mask(track.id));
    observations_[place] = {track.id,
                            kind == TargetKind::box ? Geometry(track.box, turn) : geometry_of(kind, estimate, turn),
                            track.confidence,
                            track.state,
                            PackedMask(mask(track.id)),
                            frame.time_s};
  }
}

const Observation& Pipeline::observation(TargetId id) const {
  if (!holds(id)) throw InputError("there is no target " + std::to_string(id));
  return observations_[place_of(id)];
}

const Mask& Pipeline::mask(TargetId id) const { return has_fovea(id) ? scheduler_->interlude(id).mask() : no_mask_; }

const Mask& Pipeline::whole_mask(TargetId id) const {
  if (!has_fovea(id) || !scheduler_->interlude(id).is_at_pass()) return no_mask_;
  const Box bounds = bounds_of(mask(id));
  const bool is_inside = bounds.x > 0 && bounds.y > 0 &&
                         bounds.x + bounds.width < static_cast<float>(loaded_.image.width) &&
                         bounds.y + bounds.height < static_cast<float>(loaded_.image.height);
  return is_inside ? mask(id) : no_mask_;
}

bool Pipeline::holds(TargetId id) const { return std::ranges::binary_search(observations_, id, {}, &Observation::id); }

std::optional<PassView> Pipeline::last_pass(TargetId id) const {
  return holds(id) && has_fovea(id) ? scheduler_->last_pass(id) : std::nullopt;
}

void Pipeline::load(const Frame& frame) {
  const auto is_same = [&](const Frame& other) {
    return frame.pixels && frame.pixels == other.pixels && frame.index == other.index;
  };
  if (is_same(loaded_)) return;
  loaded_ = {};
  fast_.load(is_same(fetched_) ? fetched_.image : frame.image, frame.stream.value_or(fast_.engine().own_stream()));
  if (scheduler_) scheduler_->forget_frame();
  loaded_ = frame;
}

std::size_t Pipeline::place_of(TargetId id) const {
  return std::ranges::lower_bound(observations_, id, {}, &Observation::id) - observations_.begin();
}

}  // namespace saccade
