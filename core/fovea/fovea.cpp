#include "core/fovea/fovea.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/fovea/recipe.hpp"
#include "core/regions.hpp"
#include "core/tracking/decide/limits.hpp"

namespace saccade::fovea {
namespace {

/// Whether most of a mask lies in another of a like size.
bool lies_in(const Mask& mask, const Mask& other) {
  const auto area = static_cast<float>(area_of(mask));
  return static_cast<float>(shared_area(mask, other)) > recipe::taken_share * area &&
         static_cast<float>(area_of(other)) < recipe::taken_area * area;
}

/// A box must be able to start a target again.
Box at_least_a_pixel(const Box& box) {
  return {std::floor(box.x), std::floor(box.y), std::ceil(box.width), std::ceil(box.height)};
}

}  // namespace

Fovea::Fovea(std::unique_ptr<Device> device, std::shared_ptr<Parameters> parameters, int capacity)
    : parameters_(std::move(parameters)),
      device_(std::move(device)),
      capacity_(capacity),
      requests_(device_->largest_batch()) {
  looked_at_.reserve(capacity);
}

Fovea::~Fovea() {
  try {
    device_->wait();                 // The memory encoder may still be at work on buffers that are about to go.
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a failed device is at rest too.
  }
}

void Fovea::load(const tracking::Pyramid& frame) {
  frame_ = frame;
  selector_.load(frame);
}

Pixel* Fovea::load_own(tracking::Pyramid frame) {
  if (const int pixels = frame.pixels_before(frame.levels); pixels > own_capacity_) {
    own_pixels_ = device_->allocate(pixels * sizeof(Pixel));
    own_capacity_ = pixels;
  }
  frame.pixels = static_cast<Pixel*>(own_pixels_.get());
  load(frame);
  return frame.pixels;
}

void Fovea::start(TargetId id, const Box& box, const Mask& mask) {
  remove(id);
  if (full()) return;
  TargetMemory memory(*device_);
  const Box outline = selector_.introduce(box, mask, memory);
  Target target{std::move(memory), Gaze(box, outline), mask, crop_round(box, {frame_.width, frame_.height}),
                bounds_of(mask)};
  for (const auto& [other_id, other] : targets_) {
    if (std::isinf(other.strength) && (lies_in(mask, other.mask) || lies_in(other.mask, mask)))
      target.companions.push_back(other_id);
  }
  targets_.emplace(id, std::move(target));
}

void Fovea::remove(TargetId id) {
  if (!holds(id)) return;
  device_->wait();
  targets_.erase(id);
}

void Fovea::update(std::span<Track> tracks, const std::function<void(TargetId, const Box&)>& redirect,
                   const Progress& progress) {
  looked_at_.clear();
  for (Track& track : tracks) {
    if (holds(track.id)) looked_at_.push_back(&track);
  }
  for (std::span<Track* const> rest = looked_at_; !rest.empty();) {
    const std::size_t batch = std::min(rest.size(), requests_.size());
    look(rest.first(batch), progress);
    rest = rest.subspan(batch);
  }
  for (auto& [id, target] : targets_) {
    if (const std::optional<Box> box = target.gaze.redirection()) redirect(id, *box);
  }
}

LookInspection Fovea::inspect(TargetId id) const { return {targets_.at(id).crop, targets_.at(id).memory.pictures()}; }

void Fovea::look(std::span<Track* const> tracks, const Progress& progress) {
  const int batch = static_cast<int>(tracks.size());
  for (int index = 0; index < batch; ++index) {
    Target& target = targets_.at(tracks[index]->id);
    target.crop = target.gaze.aim(*tracks[index], {frame_.width, frame_.height});
    target.memory.recall(requests_[index]);
    requests_[index].crop = sampler_for(frame_, target.crop, look_side);
  }
  Decoding& decoding = pass_for(batch).run(std::span(requests_).first(batch), progress);
  bool remembers = false;
  for (int index = 0; index < batch; ++index) {
    conclude(targets_.at(tracks[index]->id), *tracks[index], decoding.answer(index), decoding.memory_request(index));
    remembers |= decoding.memory_request(index).entry != nullptr;
  }
  if (remembers) decoding.remember();
}

/// Returns the candidate with the most merit, and leaves its outline in chosen_. The device idles meanwhile, so one
/// whose quality leaves it no chance is not outlined.
int Fovea::choose(const Target& target, const Answer& answer) {
  const auto quality = [&](int candidate) { return answer.scores.quality[candidate]; };
  std::array<int, candidates> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), quality);
  int best = -1;
  float best_merit = 0;
  for (const int candidate : order) {
    if (best >= 0 && target.gaze.most_merit(quality(candidate)) <= best_merit) break;
    rival_.assign(answer.candidate(candidate), answer.side, target.crop, {frame_.width, frame_.height});
    const float merit = target.gaze.merit(rival_.box(), quality(candidate));
    if (best >= 0 && merit <= best_merit) continue;
    best = candidate;
    best_merit = merit;
    std::swap(chosen_, rival_);
  }
  return best;
}

void Fovea::conclude(Target& target, Track& track, const Answer& answer, MemoryRequest& request) {
  const Scores& scores = answer.scores;
  const int best = choose(target, answer);
  target.gaze.trim(chosen_, scores.quality[best]);
  chosen_.draw(target.mask);
  target.bounds = bounds_of(target.mask);
  target.strength = scores.quality[best] * scores.visible;
  const Sighting sighting{chosen_.box(),  scores.quality[best],       scores.visible,
                          chosen_.area(), is_taken(track.id, target), targets_.size() > 1};

  const Verdict verdict = target.gaze.see(sighting);
  request.entry = nullptr;
  if (verdict.forget) target.memory.forget_recent();
  if (verdict.remember) {
    std::ranges::copy(chosen_.logits(), request.logits);
    request.candidate = best;
    target.memory.keep(request, verdict.push);
  }
  if (verdict.seen) {
    track = target.arbiter.seen(track, sighting, target.gaze.as_drawn(sighting.outline));
    const Box visible = tracking::visible_part(track.box, frame_);
    track.box = std::min(visible.width, visible.height) >= 1 ? visible : at_least_a_pixel(sighting.outline);
  } else {
    track = target.arbiter.unseen(track, sighting.crowded);
    target.mask.runs.clear();
  }
}

/// Whether another target has this one's mask, and the better right to it.
bool Fovea::is_taken(TargetId id, const Target& target) const {
  return std::ranges::any_of(targets_, [&](const auto& entry) {
    const auto& [other_id, other] = entry;
    if (other_id == id || shared_area(target.bounds, other.bounds) == 0 ||
        (!target.gaze.unseen() && other.strength <= target.strength))
      return false;
    return std::ranges::count(target.companions, other_id) + std::ranges::count(other.companions, id) == 0 &&
           lies_in(target.mask, other.mask);
  });
}

LookPass& Fovea::pass_for(int batch) {
  if (const auto found = passes_.find(batch); found != passes_.end()) return found->second;
  device_->wait();
  const int largest = device_->largest_batch();
  if (batch < largest) std::erase_if(passes_, [&](const auto& entry) { return entry.first != largest; });
  return passes_.try_emplace(batch, *device_, *parameters_, batch).first->second;
}

}  // namespace saccade::fovea
