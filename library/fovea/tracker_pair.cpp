#include "fovea/tracker_pair.hpp"

#include <string>

#include "core/checks.hpp"
#include "core/cpu/fovea/cpu_device.hpp"
#include "core/fovea/fovea.hpp"
#include "core/regions.hpp"
#include "fovea/live_looks.hpp"

#if SACCADE_HAS_CUDA
#include "cuda/fovea/cuda_device.hpp"
#endif

namespace saccade::fovea {
namespace {

std::unique_ptr<Device> make_device(const Settings& settings) {
#if SACCADE_HAS_CUDA
  if (settings.backend == Backend::cuda) return cuda::make_fovea_device();
#endif
  return cpu::make_fovea_device(settings.threads);
}

}  // namespace

std::string obstacle_on(Backend backend) try {
  make_device({.backend = backend, .threads = 1, .tuning = {}});
  return {};
} catch (const DeviceError& error) {
  return error.what();
}

void allow_graph_capture([[maybe_unused]] bool allowed) {
#if SACCADE_HAS_CUDA
  cuda::allow_capture(allowed);
#endif
}

TrackerPair::TrackerPair(const Settings& settings, const std::optional<Model>& model) : fast_(settings) {
  if (model) fovea_ = std::make_unique<Fovea>(make_device(fast_.settings()), model->parameters_, max_outlined);
  tracks_.reserve(max_targets);
}

TrackerPair::~TrackerPair() = default;

void TrackerPair::load(const Image& image, Stream stream) {
  fast_.load(image, stream);
  fovea_has_frame_ = false;
  width_ = image.width;
  height_ = image.height;
}

Selection TrackerPair::select(const Box& box) {
  check_box(box, width_, height_);
  return {box, fovea_ ? fovea_on_frame().selector().outline(box) : Mask{}};
}

Selection TrackerPair::select(std::span<const Click> clicks, Extent extent) {
  check_extent(extent);
  Mask mask = std::move(meanings(clicks)[static_cast<int>(extent)]);
  if (mask.runs.empty())
    throw InputError("there is nothing to outline at " + click_text(clicks.front()) + "; draw a box");
  return {bounds_of(mask), std::move(mask)};
}

std::array<Mask, 3> TrackerPair::meanings(std::span<const Click> clicks) {
  check_clicks(clicks, width_, height_);
  if (!fovea_) throw InputError("selecting by a point needs the fovea");
  return fovea_on_frame().selector().outline(clicks);
}

void TrackerPair::start(std::span<const TargetStart> targets) {
  std::vector<TargetBox> boxes;
  for (const auto& [id, selection] : targets) boxes.push_back({id, selection.box});
  if (live_) live_->settle();
  fast_.start(boxes);
  if (!fovea_) return;
  if (live_) {
    fovea_has_frame_ = false;
    return live_->start(targets);
  }
  for (const auto& [id, selection] : targets) fovea_on_frame().start(id, selection.box, selection.mask);
}

void TrackerPair::remove(TargetId id) {
  if (live_) live_->settle();
  fast_.remove(id);
  if (live_) return live_->remove(id);
  if (fovea_) fovea_->remove(id);
}

std::span<const Track> TrackerPair::update() {
  const std::span<const Track> fast = fast_.update();
  if (!fovea_ || fast.empty()) return fast;
  tracks_.assign(fast.begin(), fast.end());
  if (live_) {
    live_->update(tracks_);
    return tracks_;
  }
  // The pyramid is complete once there are tracks, so the look need not wait for the fast tracker to learn.
  if (!std::exchange(fovea_has_frame_, true)) fovea_->load(fast_.engine().frame().pyramid);
  fovea_->update(tracks_, [this](TargetId id, const Box& box) { fast_.redirect(id, box); }, fovea_->progress());
  return tracks_;
}

const Mask& TrackerPair::mask(TargetId id) const {
  if (!outlines(id)) return no_mask_;
  return live_ ? live_->mask(id) : fovea_->mask(id);
}

std::optional<LookView> TrackerPair::last_look(TargetId id) const {
  if (!outlines(id) || (live_ && live_->busy())) return std::nullopt;
  const auto [crop, memory] = fovea_->inspect(id);
  constexpr int side = TargetMemory::picture_side;
  return LookView{crop, {memory.data(), side, side * memory_entries, {}}};
}

bool TrackerPair::has_room() const { return fovea_ && !(live_ ? live_->full() : fovea_->full()); }
bool TrackerPair::outlines(TargetId id) const { return fovea_ && (live_ ? live_->holds(id) : fovea_->holds(id)); }

void TrackerPair::keep_pace(double frames_per_second) {
  if (fovea_ && !live_) live_ = std::make_unique<LiveLooks>(*fovea_, fast_, LiveLooks::Seconds(1 / frames_per_second));
}

int TrackerPair::frames_a_look() const { return live_ ? live_->frames_a_look() : 1; }

void TrackerPair::on_progress(std::function<void(float)> progress) {
  if (fovea_) fovea_->on_progress(std::move(progress));
}

Fovea& TrackerPair::fovea_on_frame() {
  if (live_) live_->settle();
  if (!fovea_has_frame_) {
    fovea_->load(fast_.engine().frame().pyramid);
    fast_.engine().settled();
    fovea_has_frame_ = true;
  }
  return *fovea_;
}

}  // namespace saccade::fovea
