#include <saccade/fovea.hpp>

#include "core/checks.hpp"
#include "core/fovea/network/plan.hpp"
#include "core/image_layout.hpp"
#include "fovea/tracker_pair.hpp"

namespace saccade::fovea {

Model::Model(const std::filesystem::path& folder)
    : parameters_(std::make_shared<Parameters>(folder / model_file_name)) {}

/// Arguments are checked before the image is loaded, so that a refusal leaves no upload reading it.
struct Tracker::Parts {
  TrackerPair pair;
  TargetId next_id = 0;

  Parts(const Model& model, const Settings& settings) : pair(settings, model) {}

  Track start(TargetId id, const Image& image, const Box& box, Stream stream) {
    check_image(image);
    pair.fast().check_start(std::array{TargetBox{id, box}}, image.width, image.height);
    pair.load(image, stream);
    return start({id, pair.has_room() || pair.outlines(id) ? pair.select(box) : Selection{box}});
  }

  Track start(TargetId id, const Image& image, std::span<const Click> clicks, Extent extent, Stream stream) {
    check_image(image);
    check_clicks(clicks, image.width, image.height);
    check_extent(extent);
    pair.load(image, stream);
    return start({id, pair.select(clicks, extent)});
  }

  Track start(const TargetStart& target) {
    pair.start({&target, 1});
    next_id = std::max(next_id, target.id + 1);
    return {target.id, target.selection.box, 1};
  }

  [[nodiscard]] TargetId known(TargetId id) const {
    static_cast<void>(pair.fast().slot_of(id));
    return id;
  }
};

Tracker::Tracker(const Model& model, const Settings& settings) : parts_(std::make_unique<Parts>(model, settings)) {}
Tracker::~Tracker() = default;
Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;

Track Tracker::add(const Image& image, const Box& box, Stream stream) {
  return parts_->start(parts_->next_id, image, box, stream);
}

Track Tracker::add(const Image& image, std::span<const Click> clicks, Extent extent, Stream stream) {
  return parts_->start(parts_->next_id, image, clicks, extent, stream);
}

Track Tracker::correct(TargetId id, const Image& image, const Box& box, Stream stream) {
  return parts_->start(parts_->known(id), image, box, stream);
}

Track Tracker::correct(TargetId id, const Image& image, std::span<const Click> clicks, Extent extent, Stream stream) {
  return parts_->start(parts_->known(id), image, clicks, extent, stream);
}

void Tracker::remove(TargetId id) { parts_->pair.remove(id); }

std::span<const Track> Tracker::update(const Image& image, Stream stream) {
  check_image(image);
  if (!parts_->pair.fast().ids().empty()) parts_->pair.load(image, stream);
  return parts_->pair.update();
}

const Mask& Tracker::mask(TargetId id) const { return parts_->pair.mask(parts_->known(id)); }

Backend Tracker::backend() const { return parts_->pair.fast().settings().backend; }

}  // namespace saccade::fovea
