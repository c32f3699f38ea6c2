#include <saccade/tracker.hpp>

#include "core/image_layout.hpp"
#include "library/diagnostics.hpp"

namespace saccade {

struct Tracker::Parts {
  FastTracker fast;
  TargetId next_id = 0;

  /// Checks first, so that a refusal leaves no upload reading the caller's image.
  void start(const TargetBox& target, const Image& image, Stream stream) {
    check_image(image);
    fast.check_start({&target, 1}, image.width, image.height);
    fast.load(image, stream);
    fast.start({&target, 1});
  }
};

Tracker::Tracker(const Settings& settings) : parts_(std::make_unique<Parts>(Parts{FastTracker(settings)})) {}
Tracker::~Tracker() = default;
Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;

TargetId Tracker::add(const Image& image, const Box& box, Stream stream) {
  parts_->start({parts_->next_id, box}, image, stream);
  return parts_->next_id++;
}

void Tracker::correct(TargetId id, const Image& image, const Box& box, Stream stream) {
  static_cast<void>(parts_->fast.slot_of(id));
  parts_->start({id, box}, image, stream);
}

void Tracker::remove(TargetId id) { parts_->fast.remove(id); }

std::span<const Track> Tracker::update(const Image& image, Stream stream) {
  check_image(image);
  if (!parts_->fast.ids().empty()) parts_->fast.load(image, stream);
  return parts_->fast.update();
}

void Tracker::tune(const Tuning& tuning) { parts_->fast.configure(tuning, parts_->fast.ablation()); }

Backend Tracker::backend() const { return parts_->fast.settings().backend; }

Diagnostics::Diagnostics(Tracker& tracker) : tracker_(tracker.parts_->fast) {}

}  // namespace saccade
