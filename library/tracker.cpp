#include <algorithm>
#include <saccade/cuda_status.hpp>
#include <string>

#include "core/checks.hpp"
#include "core/cpu/cpu_engine.hpp"
#include "core/image_layout.hpp"
#include "core/tracking/prediction.hpp"
#include "library/tracker_parts.hpp"

#if SACCADE_HAS_CUDA
#include "cuda/tracking/cuda_engine.hpp"
#endif

namespace saccade {
namespace {

Backend choose_backend(Backend wanted) {
  if (wanted == Backend::cpu) return wanted;
  const CudaStatus status = cuda_status();
  if (!status.available && wanted == Backend::cuda) throw DeviceError("CUDA is not available: " + status.detail);
  return status.available ? Backend::cuda : Backend::cpu;
}

std::unique_ptr<tracking::Engine> make_engine(const Settings& settings) {
#if SACCADE_HAS_CUDA
  if (settings.backend == Backend::cuda) return cuda::make_engine();
#endif
  return cpu::make_engine(settings.threads);
}

}  // namespace

int Tracker::Parts::slot_of(TargetId id) const {
  const auto found = std::ranges::find(ids, id);
  if (found == ids.end()) throw InputError("there is no target " + std::to_string(id));
  return static_cast<int>(found - ids.begin());
}

void Tracker::Parts::start(int slot, const Image& image, const Box& box, Stream stream) {
  check_image(image);
  check_box(box, image.width, image.height);
  engine->start(slot, image, tracking::first_state(box, settings.seed), stream);
}

Tracker::Tracker(const Settings& settings) : parts_(std::make_unique<Parts>()) {
  check_settings(settings);
  parts_->settings = settings;
  parts_->settings.backend = choose_backend(settings.backend);
  parts_->engine = make_engine(parts_->settings);
  parts_->ids.reserve(max_targets);
  parts_->tracks.reserve(max_targets);
  tune(settings.tuning);
}

Tracker::~Tracker() = default;
Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;

TargetId Tracker::add(const Image& image, const Box& box, Stream stream) {
  const int slot = static_cast<int>(parts_->ids.size());
  if (slot == max_targets)
    throw InputError("at most " + std::to_string(max_targets) + " targets can be tracked at once");
  parts_->start(slot, image, box, stream);
  parts_->ids.push_back(parts_->next_id);
  return parts_->next_id++;
}

void Tracker::correct(TargetId id, const Image& image, const Box& box, Stream stream) {
  parts_->start(parts_->slot_of(id), image, box, stream);
}

void Tracker::remove(TargetId id) {
  const int slot = parts_->slot_of(id);
  parts_->engine->remove(slot);
  parts_->ids[slot] = parts_->ids.back();
  parts_->ids.pop_back();
}

std::span<const Track> Tracker::update(const Image& image, Stream stream) {
  check_image(image);
  if (parts_->ids.empty()) return {};
  const std::span<const Track> by_slot = parts_->engine->update(image, stream);
  std::vector<Track>& tracks = parts_->tracks;
  tracks.assign(by_slot.begin(), by_slot.end());
  for (std::size_t slot = 0; slot < tracks.size(); ++slot) tracks[slot].id = parts_->ids[slot];
  std::ranges::sort(tracks, {}, &Track::id);
  return tracks;
}

void Tracker::tune(const Tuning& tuning) {
  check_tuning(tuning);
  parts_->engine->configure(tuning, parts_->ablation);
  parts_->settings.tuning = tuning;
}

Backend Tracker::backend() const { return parts_->settings.backend; }

}  // namespace saccade
