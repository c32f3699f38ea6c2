#include "engine/trax/server.hpp"

#include <fmt/format.h>

#include "core/checks.hpp"
#include "core/regions.hpp"
#include "engine/backend.hpp"
#include "media/stills/stills.hpp"

namespace saccade::trax {
namespace {

/// The frames from one initialisation to the next. A target's id is its place in the client's order.
class Sequence {
 public:
  Sequence(const Settings& settings, const std::optional<fovea::Model>& model, const Warn& warn)
      : read_(image_reader(suited_to(settings.backend, settings.threads, {.warn = warn}))),
        driver_(settings, model, warn),
        warn_(warn) {}

  std::vector<Place> answer(const Request& request) {
    Frame frame = read_(request.image);
    frame.index = frames_++;
    // One that could not start is absent for good.
    std::vector<Place> places(came_as_mask_.size());
    for (const Track& track : driver_.step(frame)) places[track.id] = place_of(track);
    for (Place place : request.added) {
      start(frame, place);
      place.confidence = 1;
      places.push_back(std::move(place));
    }
    return places;
  }

 private:
  /// A target that cannot be tracked must not cost the client the others.
  void start(const Frame& frame, const Place& place) {
    const auto id = static_cast<TargetId>(came_as_mask_.size());
    came_as_mask_.push_back(place.mask.has_value());
    const int width = frame.image.width, height = frame.image.height;
    try {
      Selection selection{place.box};
      if (place.mask) {
        selection.mask = shifted(*place.mask, 0, 0, width, height);
        selection.box = bounds_of(selection.mask);
      }
      check_box(selection.box, width, height);
      if (!place.mask && driver_.has_room()) selection = driver_.select(frame, place.box);
      driver_.start(frame, std::array{TargetStart{id, std::move(selection)}});
    } catch (const InputError& error) {
      warn_(fmt::format("object {} is reported as absent throughout: {}", id, error.what()));
    }
  }

  [[nodiscard]] Place place_of(const Track& track) const {
    Place place{track.box, {}, track.confidence};
    if (!came_as_mask_[track.id]) return place;
    if (track.state == TrackState::lost) {
      place.mask.emplace();
    } else if (const PackedMask mask = driver_.mask(track.id); !mask.empty()) {
      place.mask = mask.unpacked();
    }
    return place;
  }

  ImageReader read_;
  Driver driver_;
  Warn warn_;
  std::vector<bool> came_as_mask_;
  std::int64_t frames_ = 0;
};

}  // namespace

void serve(Connection& client, const Settings& settings, const std::optional<fovea::Model>& model, const Warn& warn) {
  std::optional<Sequence> sequence;
  bool has_warned = false;
  while (const std::optional<Request> request = client.wait()) {
    if (request->starts_over) sequence.emplace(settings, model, warn);
    if (!sequence) throw InputError("TraX: a frame came before any object");
    for (const Place& place : request->added) {
      if (place.mask && !model && !std::exchange(has_warned, true))
        warn("masks are answered with boxes, without --fovea on");
    }
    client.reply(sequence->answer(*request));
  }
}

}  // namespace saccade::trax
