#include "array_tracker.hpp"

#include "../unlocked.hpp"
#include "array_frame.hpp"

namespace saccade::python {
namespace {

std::variant<Tracker, fovea::Tracker> make_tracker(const Settings& settings, const fovea::Model* model) {
  const Unlocked unlocked;
  if (model != nullptr) return fovea::Tracker(*model, settings);
  return Tracker(settings);
}

}  // namespace

ArrayTracker::ArrayTracker(const Settings& settings, PixelFormat colour, const fovea::Model* model)
    : tracker_(make_tracker(settings, model)), colour_(colour) {
#if SACCADE_HAS_CUDA
  if (std::visit([](const auto& tracker) { return tracker.backend(); }, tracker_) == Backend::cuda) gpu_ = open_gpu();
#endif
}

template <class Work>
auto ArrayTracker::with_image(nb::handle frame, const Work& work) {
  const ArrayFrame lent(frame, colour_, gpu_.get());
  // In this order, so that no thread waits for its turn while it holds the GIL.
  const Unlocked unlocked;
  const std::scoped_lock lock(turn_);
  return work(image_of(lent.pixels()));
}

OutlinedTrack ArrayTracker::start_in_box(std::optional<TargetId> id, nb::handle frame, const Box& box) {
  return with_image(frame, [&](const Image& image) {
    if (auto* both = std::get_if<fovea::Tracker>(&tracker_))
      return outlined(id ? both->correct(*id, image, box, stream()) : both->add(image, box, stream()), image);
    auto& fast = std::get<Tracker>(tracker_);
    if (id) fast.correct(*id, image, box, stream());
    return outlined({id ? *id : fast.add(image, box, stream()), box, 1}, image);
  });
}

OutlinedTrack ArrayTracker::start_at_point(std::optional<TargetId> id, nb::handle frame, const Click& click) {
  auto* both = std::get_if<fovea::Tracker>(&tracker_);
  if (both == nullptr) throw InputError("a point needs the fovea: make the Tracker with fovea=True");
  const std::array clicks{click};
  return with_image(frame, [&](const Image& image) {
    return outlined(id ? both->correct(*id, image, clicks, Extent::whole, stream())
                       : both->add(image, clicks, Extent::whole, stream()),
                    image);
  });
}

void ArrayTracker::remove(TargetId id) {
  const Unlocked unlocked;
  const std::scoped_lock lock(turn_);
  std::visit([&](auto& tracker) { tracker.remove(id); }, tracker_);
}

nb::list ArrayTracker::update(nb::handle frame) {
  std::chrono::nanoseconds took{};
  std::vector<OutlinedTrack> found = with_image(frame, [&](const Image& image) {
    const auto start = std::chrono::steady_clock::now();
    const auto tracks = std::visit([&](auto& tracker) { return tracker.update(image, stream()); }, tracker_);
    took = std::chrono::steady_clock::now() - start;
    std::vector<OutlinedTrack> copies;
    copies.reserve(tracks.size());
    for (const Track& track : tracks) copies.push_back(outlined(track, image));
    return copies;
  });
  cpp_time_ = took;
  nb::list tracks;
  for (OutlinedTrack& track : found) tracks.append(std::move(track));
  return tracks;
}

Image ArrayTracker::image_of(const Pixels& pixels) {
  if (const std::optional<Image> view = view_of(pixels)) return *view;
  if (pixels.memory == Memory::device) return gpu_->pack(pixels);
  packed_.resize(pixels.packed_bytes());
  pack(pixels, packed_.data());
  return pixels.packed_at(packed_.data());
}

OutlinedTrack ArrayTracker::outlined(const Track& track, const Image& image) const {
  const auto* both = std::get_if<fovea::Tracker>(&tracker_);
  if (both == nullptr) return {track, nullptr};
  return {track, std::make_shared<Outline>(Outline{both->mask(track.id), image.width, image.height, gpu_})};
}

}  // namespace saccade::python
