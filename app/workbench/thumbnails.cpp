#include "workbench/thumbnails.hpp"

#include <algorithm>
#include <cmath>

#include "core/image_layout.hpp"
#include "core/regions.hpp"

namespace saccade::workbench {
namespace {

constexpr int thumbnail_side = 96;
constexpr int blurred_side = 3;

/// With a margin, and on even pixels so that its colours can be cut out too.
Box crop_round(const Box& box, const Image& image) {
  const Box wide = with_margin(box, 0.1F);
  const auto span = [](float start, float size, int limit) {
    const float first = std::clamp(2 * std::floor(start / 2), 0.0F, static_cast<float>((limit - 1) & ~1));
    return std::pair(first, std::clamp(std::ceil(start + size) - first, 1.0F, static_cast<float>(limit) - first));
  };
  const auto [x, width] = span(wide.x, wide.width, image.width);
  const auto [y, height] = span(wide.y, wide.height, image.height);
  return {x, y, width, height};
}

/// `frame` is on the host.
Frame cropped(Frame frame, const Box& crop) {
  Image& image = frame.image;
  Image before = image;
  before.width = static_cast<int>(crop.x);
  before.height = static_cast<int>(crop.y);
  for (int plane = 0; plane < plane_count(image.format); ++plane) {
    const auto [bytes, rows] = plane_size(before, plane);
    image.planes[plane].data += rows * image.planes[plane].pitch + bytes;
  }
  image.width = static_cast<int>(crop.width);
  image.height = static_cast<int>(crop.height);
  return frame;
}

Thumbnail blurred_copy(const Thumbnail& plain) {
  constexpr int cell = thumbnail_side / blurred_side;
  std::array<int, std::size_t{3} * blurred_side * blurred_side> sums{};
  for (int i = 0; i < std::ssize(plain.rgb); ++i) {
    const auto [y, x] = std::div(i / 3, thumbnail_side);
    sums.at(3 * (y / cell * blurred_side + x / cell) + i % 3) += plain.rgb[i];
  }
  Thumbnail blurred{plain.frame, plain.crop, blurred_side};
  for (const int sum : sums) blurred.rgb.push_back(static_cast<std::uint8_t>(sum / (cell * cell)));
  return blurred;
}

}  // namespace

Thumbnails::Cut Thumbnails::cut(const Order& order, const Frame& frame, Converter& converter) {
  Thumbnail plain{order.frame, crop_round(order.box, frame.image), thumbnail_side};
  const Frame small =
      converter.convert(cropped(FramePool().on_host(frame), plain.crop), {plain.side, plain.side, PixelFormat::bgr});
  for (int y = 0; y < plain.side; ++y) {
    const std::uint8_t* pixel = writable(small.image, 0, y);
    for (int x = 0; x < plain.side; ++x, pixel += 3) plain.rgb.insert(plain.rgb.end(), {pixel[2], pixel[1], pixel[0]});
  }
  return {order.box, std::make_shared<Thumbnail>(plain), std::make_shared<Thumbnail>(blurred_copy(plain))};
}

bool Thumbnails::work() {
  if (!work_.footage.offline().empty()) return false;
  if (!work_.footage.info().seekable) {
    cut_passing_frame();
    return false;
  }
  const bool has_ended = !reading_.valid() || reading_.wait_for(Clock::duration()) == std::future_status::ready;
  {
    const std::scoped_lock lock(mutex_);
    work_.changed |= !arrived_.empty();
    for (const auto& [id, made] : std::exchange(arrived_, {})) cuts_[id] = made;
  }
  const bool has_scrolled = wanted_ != work_.inspect.thumbnails;
  if (!has_ended) {
    if (has_scrolled) is_dropped_ = true;
    return true;
  }
  if (is_dropped_.exchange(false)) wanted_.clear();
  if (std::future<void> done = std::exchange(reading_, {}); done.valid()) done.get();
  if (wanted_ == work_.inspect.thumbnails && revision_ == work_.executor.revision()) return false;
  if (has_scrolled || Clock::now() >= due_) order_wanted();
  return !wanted_.empty();
}

/// An edit may have given the thumbnail's part of the track to another target.
bool Thumbnails::is_current(TargetId id, const Cut& made) const {
  const Observation* row = work_.document().row(id, made.plain->frame);
  return row != nullptr && overlap_of(row->box(), made.box) > 0.5F;
}

/// Somebody who is only coming in, or is far away, gets a better picture later.
bool Thumbnails::is_due(TargetId id, const Observation& row) const {
  const auto made = cuts_.find(id);
  return made == cuts_.end() || !is_current(id, made->second) || area_of(row.box()) > 2 * area_of(made->second.box);
}

void Thumbnails::cut_passing_frame() {
  if (std::exchange(revision_, work_.executor.revision()) == work_.executor.revision()) return;
  for (const Observation& row : work_.document().observations_at(work_.shown())) {
    if (row.is_found && row.state == TrackState::tracking && is_due(row.id, row))
      cuts_[row.id] = cut({work_.shown(), row.id, row.box()}, work_.picture.frame, converter_);
  }
}

void Thumbnails::order_wanted() {
  // Choosing reads all the rows of those targets, which is too slow to do for each frame that is tracked.
  due_ = Clock::now() + std::chrono::milliseconds(work_.jobs.empty() ? 100 : 1000);
  revision_ = work_.executor.revision();
  wanted_ = work_.inspect.thumbnails;
  const auto merit = [](const Observation& row) {
    // A low confidence often means that the target is half hidden.
    return std::pair(row.state == TrackState::tracking, area_of(row.box()) * std::pow(row.confidence, 8.0F));
  };
  std::vector<Order> orders;
  for (const TargetId id : wanted_) {
    const project::Target* target = work_.document().find(id);
    if (target == nullptr || target->rows.empty()) continue;
    int best = *target->rows.first_from(0);
    target->rows.for_each(best, project::last_frame, [&](int frame, const Observation& row) {
      if (merit(row) > merit(*target->rows.find(best))) best = frame;
    });
    if (const Observation& row = *target->rows.find(best); is_due(id, row)) orders.push_back({best, id, row.box()});
  }
  if (orders.empty()) return;
  std::ranges::sort(orders, {}, &Order::frame);
  reading_ = std::async(std::launch::async, &Thumbnails::read, this, std::move(orders), work_.footage.link().name,
                        work_.footage.options());
}

void Thumbnails::read(const std::vector<Order>& orders, const std::string& name, const SourceOptions& options) try {
  if (!source_) {
    source_ = open_source(name, {.fps = options.fps, .threads = 1, .stop = options.stop});
    next_frame_ = 0;
  }
  std::optional<Frame> frame;
  for (const Order& order : orders) {
    if (is_dropped_) return;
    if (!frame || frame->index != order.frame) {
      if (std::exchange(next_frame_, order.frame + 1) != order.frame) source_->seek(order.frame);
      frame = source_->read();
    }
    if (!frame) return;
    Cut made = cut(order, *frame, converter_);
    const std::scoped_lock lock(mutex_);
    arrived_[order.target] = std::move(made);
  }
} catch (const Error&) {
  source_.reset();  // The tiles stay blank, and whatever needs the source says what is wrong with it.
}

bool Thumbnails::is_under_cover(TargetId id, const Thumbnail& thumbnail) const {
  const project::Document& document = work_.document();
  const Styling& styling = document.styling;
  if (work_.inspect.lifts_covers || !styling.any_effect(is_cover)) return false;
  if (styling.hides(id) || (styling.invert && is_cover(styling.effect)) || work_.whole_cover(thumbnail.frame))
    return true;
  const Box picture = picture_of(work_.picture.frame.image);
  const std::vector<Box> covers =
      covers_on(document.observations_at(thumbnail.frame), document.sure_places(thumbnail.frame), styling, picture);
  return area_outside(covers, thumbnail.crop) < area_of(thumbnail.crop);
}

void Thumbnails::describe(Snapshot& snapshot) const {
  const bool fills =
      work_.document().styling.any_effect([](const Effect& effect) { return effect.style == RecordStyle::fill; });
  for (const TargetId id : work_.inspect.thumbnails) {
    const auto made = cuts_.find(id);
    if (made == cuts_.end() || !is_current(id, made->second)) continue;
    const auto& [box, plain, blurred] = made->second;
    snapshot.thumbnails[id] = !is_under_cover(id, *plain) ? plain
                              : fills ? std::make_shared<Thumbnail>(Thumbnail{plain->frame, plain->crop})
                                      : blurred;
  }
}

}  // namespace saccade::workbench
