#include "core/segmentation/fovea.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/cpu/cores.hpp"
#include "core/regions.hpp"
#include "core/segmentation/parameters.hpp"
#include "core/tracking/box/decide/limits.hpp"

namespace saccade::segmentation {
namespace {

/// More threads than this take longer to wake than to choose their masks.
constexpr int most_choosers = 8;

/// Whether most of a mask lies in another of a like size.
bool lies_in(const Mask& mask, const Mask& other) {
  const auto area = static_cast<float>(area_of(mask));
  return static_cast<float>(shared_area(mask, other)) > parameters::taken_share * area &&
         static_cast<float>(area_of(other)) < parameters::taken_area * area;
}

/// A box must be able to start a target again.
Box at_least_a_pixel(const Box& box) {
  return {std::floor(box.x), std::floor(box.y), std::ceil(box.width), std::ceil(box.height)};
}

}  // namespace

Fovea::Fovea(std::unique_ptr<Segmenter> segmenter, Effort effort, int threads)
    : segmenter_(std::move(segmenter)),
      effort_(effort),
      pool_(std::min(cpu::threads_for(threads), most_choosers)),
      queries_(max_targets) {
  due_.reserve(max_targets);
}

Fovea::~Fovea() {
  try {
    segmenter_->wait();              // The memory encoder may still be at work on buffers that are about to go.
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a failed device is at rest too.
  }
}

void Fovea::load(const tracking::Pyramid& frame) {
  frame_ = frame;
  selector_.load(frame);
}

Pixel* Fovea::load_own(tracking::Pyramid frame) {
  if (const int pixels = frame.pixels_before(frame.levels); pixels > own_capacity_) {
    own_pixels_ = segmenter_->allocate(pixels * sizeof(Pixel));
    own_capacity_ = pixels;
  }
  frame.pixels = static_cast<Pixel*>(own_pixels_.get());
  load(frame);
  return frame.pixels;
}

void Fovea::start(TargetId id, const Box& box, const Mask& mask) {
  remove(id);
  std::unique_ptr<TargetMemory> memory = segmenter_->make_memory();
  const Box outline = selector_.introduce(box, mask, *memory);
  const int side = segmenter_->crop_side();
  SegmentedTarget target{std::move(memory), CropPolicy(box, outline, side),
                         crop_round(box, {frame_.width, frame_.height}, side), bounds_of(mask), Interlude(box, mask)};
  for (const auto& [other_id, other] : targets_) {
    const Mask& theirs = other.interlude.mask();
    if (std::isinf(other.strength) && shared_area(target.bounds, other.bounds) > 0 &&
        (lies_in(mask, theirs) || lies_in(theirs, mask)))
      target.companions.push_back(other_id);
  }
  targets_.emplace(id, std::move(target));
}

void Fovea::remove(TargetId id) {
  if (!holds(id)) return;
  segmenter_->wait();
  targets_.erase(id);
}

bool Fovea::choose_due(std::span<Track> tracks, FrameSize frame) {
  revisions_.clear();
  due_.clear();
  for (Track& track : tracks) {
    SegmentedTarget& target = targets_.at(track.id);
    const std::optional<Box> other = std::exchange(target.corroboration, std::nullopt);
    if (other && target.interlude.is_corroborated(track, *other)) {
      carry(track, frame);
    } else {
      due_.push_back(&track);
    }
  }
  const int count = static_cast<int>(due_.size());
  if (!effort_.is_sparse(count)) return count > 0;

  std::array<std::pair<float, Track*>, max_targets> needs;
  std::ranges::transform(due_, needs.begin(),
                         [&](Track* track) { return std::pair(-interlude(track->id).need(*track), track); });
  std::sort(needs.begin(), needs.begin() + count);
  due_.clear();
  for (const auto& [negated_need, track] : std::span(needs).first(count)) {
    if (std::ssize(due_) < effort_.passes_among(count) && (negated_need <= -1 || !effort_.waits_for_need)) {
      due_.push_back(track);
    } else {
      carry(*track, frame);
    }
  }
  return !due_.empty();
}

void Fovea::run_passes(const std::function<void(TargetId, const Box&)>& redirect, const Progress& progress) {
  // The plan is for the most passes that a frame may have, so that it stays the same.
  const int count = static_cast<int>(targets_.size());
  const int most = std::min(count, effort_.passes_among(count));
  for (std::span<Track* const> rest = due_; !rest.empty();) {
    const std::size_t batch = std::min<std::size_t>(rest.size(), segmenter_->prepare(most));
    run_pass(rest.first(batch), progress);
    rest = rest.subspan(batch);
  }
  for (const Track* track : due_) {
    SegmentedTarget& target = targets_.at(track->id);
    const std::optional<Box> box = target.policy.redirection();
    if (!box) continue;
    redirect(track->id, *box);
    target.interlude.redirect(*box);
  }
}

void Fovea::carry(Track& track, FrameSize frame) {
  SegmentedTarget& target = targets_.at(track.id);
  static_cast<void>(target.policy.aim(track, frame));
  track = target.interlude.carry(track, frame);
  target.bounds = bounds_of(target.interlude.mask());
}

PassInspection Fovea::inspect(TargetId id) const { return {targets_.at(id).crop, targets_.at(id).memory->pictures()}; }

void Fovea::run_pass(std::span<Track* const> tracks, const Progress& progress) {
  const int batch = static_cast<int>(tracks.size());
  for (int index = 0; index < batch; ++index) {
    SegmentedTarget& target = targets_.at(tracks[index]->id);
    target.crop = target.policy.aim(*tracks[index], {frame_.width, frame_.height});
    queries_[index] = {sampler_for(frame_, target.crop, segmenter_->crop_side()), target.memory.get()};
  }
  const std::span<const Prediction> predictions = segmenter_->propagate(std::span(queries_).first(batch), progress);
  if (std::ssize(choices_) < batch) choices_.resize(batch);
  pool_.for_each(batch, [&](int index, int /*worker*/) {
    choose(targets_.at(tracks[index]->id), predictions[index], choices_[index]);
  });
  for (int index = 0; index < batch; ++index)
    conclude(targets_.at(tracks[index]->id), *tracks[index], index, predictions[index].scores);
  segmenter_->remember(effort_.waits_for_need && tracks.back() == due_.back());
}

/// Takes the candidate with the most merit. The device idles meanwhile, so one whose quality leaves it no chance is not
/// outlined.
void Fovea::choose(SegmentedTarget& target, const Prediction& prediction, Choice& choice) const {
  const auto quality = [&](int candidate) { return prediction.scores.quality[candidate]; };
  std::array<int, candidates> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), quality);
  int best = -1;
  float best_merit = 0;
  for (const int candidate : order) {
    if (best >= 0 && target.policy.most_merit(quality(candidate)) <= best_merit) break;
    choice.rival.assign(prediction.candidate(candidate), prediction.side, target.crop, {frame_.width, frame_.height});
    const float merit = target.policy.merit(choice.rival.box(), quality(candidate));
    if (best >= 0 && merit <= best_merit) continue;
    best = candidate;
    best_merit = merit;
    std::swap(choice.outline, choice.rival);
  }
  choice.candidate = best;
  target.policy.trim(choice.outline, quality(best), targets_.size() > 1);
  choice.outline.draw(choice.mask);
}

void Fovea::conclude(SegmentedTarget& target, Track& track, int picture, const Scores& scores) {
  const Track fast = track;
  const int best = choices_[picture].candidate;
  const Outline& chosen = choices_[picture].outline;
  Mask& drawn = choices_[picture].mask;
  target.bounds = bounds_of(drawn);
  target.strength = scores.quality[best] * scores.visible;
  const MaskMeasurement measurement{chosen.box(),
                                    scores.quality[best],
                                    scores.visible,
                                    chosen.area(),
                                    is_taken(track.id, target, drawn),
                                    targets_.size() > 1,
                                    has_neighbour(target, fast.box)};

  const Verdict verdict = target.policy.see(measurement);
  if (verdict.forget) target.memory->forget_recent();
  if (verdict.remember) segmenter_->keep(picture, *target.memory, chosen.logits(), best, verdict.push);
  if (verdict.seen) {
    track = target.interlude.arbiter().seen(track, measurement, target.policy.as_drawn(measurement.outline));
    const Box visible = tracking::visible_part(track.box, frame_);
    track.box = std::min(visible.width, visible.height) >= 1 ? visible : at_least_a_pixel(measurement.outline);
  } else {
    track = target.interlude.arbiter().unseen(track, measurement.crowded);
    drawn.runs.clear();
  }
  target.interlude.end({fast, track, verdict.seen, target.policy.together(), measurement.crowded}, drawn, revisions_);
}

/// Whether another target has the mask that was just drawn for this one, and the better right to it.
bool Fovea::is_taken(TargetId id, const SegmentedTarget& target, const Mask& mask) const {
  return std::ranges::any_of(targets_, [&](const auto& entry) {
    const auto& [other_id, other] = entry;
    if (other_id == id || shared_area(target.bounds, other.bounds) == 0 ||
        (!target.policy.unseen() && other.strength <= target.strength))
      return false;
    return std::ranges::count(target.companions, other_id) + std::ranges::count(other.companions, id) == 0 &&
           lies_in(mask, other.interlude.mask());
  });
}

bool Fovea::has_neighbour(const SegmentedTarget& target, const Box& fast) const {
  const Box round_fast = crop_round(fast, {frame_.width, frame_.height}, segmenter_->crop_side());
  return std::ranges::any_of(targets_, [&](const auto& entry) {
    const SegmentedTarget& other = entry.second;
    return &other != &target &&
           (shared_area(target.crop, other.bounds) > 0 || shared_area(round_fast, other.bounds) > 0);
  });
}

}  // namespace saccade::segmentation
