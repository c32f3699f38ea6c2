#include "eval/clip_reader.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>
#include <saccade/errors.hpp>

#include "media/plane_mat.hpp"

namespace saccade::eval {
namespace {

/// Going backwards, frames are decoded in runs of at most so many pixels, since a seek costs many frames' time.
constexpr std::int64_t run_pixels = 1 << 26;

}  // namespace

ClipReader::ClipReader(const AnnotatedClip& clip, const SourceOptions& options)
    : clip_(clip), source_(open_source(clip.source, options)), pool_(host_storage(options)) {
  if (const SourceInfo info = source_->info(); info.count_is_exact) check_count(info.frame_count);
}

Frame ClipReader::read(std::size_t line) { return varied(source_frame(clip_.frame_of(line))); }

void ClipReader::finish() {
  if (clip_.is_excerpt) return;
  if (position_ < clip_.first_frame) source_->seek(position_ = clip_.first_frame);
  while (source_->read()) ++position_;
  check_count(position_);
}

Frame ClipReader::next_of_source() {
  std::optional<Frame> frame = source_->read();
  if (!frame) {
    const SourceInfo info = source_->info();
    check_count(info.count_is_exact ? info.frame_count : position_);
    throw InputError(fmt::format("{} has no frame {}", clip_.source, position_));
  }
  ++position_;
  return std::move(*frame);
}

Frame ClipReader::source_frame(std::int64_t index) {
  const std::int64_t step = clip_.variation.step;
  if (earlier_.empty() || earlier_.back().index != index) {
    const SourceInfo info = source_->info();
    const std::int64_t first =
        step > 0 ? index : std::max<std::int64_t>(index - run_pixels / (info.width * info.height), 0);
    if (first < position_ || first >= position_ + std::abs(step)) source_->seek(position_ = first);
    earlier_.clear();
    while (position_ < first) static_cast<void>(next_of_source());
    while (position_ <= index) earlier_.push_back(next_of_source());
  }
  Frame frame = std::move(earlier_.back());
  earlier_.pop_back();
  return frame;
}

Frame ClipReader::varied(Frame frame) const {
  const auto remade = [&](const Image& shape, const auto& fill_plane) {
    Frame made = pool_.make(shape);
    for (int plane = 0; plane < plane_count(shape.format); ++plane) fill_plane(plane, plane_mat(made.image, plane));
    made.index = frame.index;
    made.time_s = frame.time_s;
    return made;
  };
  Image shape = frame.image;
  if (clip_.variation.grey) {
    shape.format = PixelFormat::grey;
    const cv::Mat first = plane_mat(frame.image, 0);
    frame = remade(shape, [&](int, const cv::Mat& to) {
      if (first.channels() == 3) return cv::cvtColor(first, to, cv::COLOR_BGR2GRAY);
      const bool limited = frame.image.format != PixelFormat::grey && frame.image.range == ColourRange::limited;
      first.convertTo(to, CV_8U, limited ? 255.0 / 219 : 1, limited ? -16 * 255.0 / 219 : 0);
    });
  }
  if (clip_.variation.half_size) {
    shape.width = (shape.width + 1) / 2;
    shape.height = (shape.height + 1) / 2;
    frame = remade(shape, [&](int plane, const cv::Mat& to) {
      cv::resize(plane_mat(frame.image, plane), to, to.size(), 0, 0, cv::INTER_AREA);
    });
  }
  return frame;
}

void ClipReader::check_count(std::int64_t frames) const {
  const std::int64_t varied_end = clip_.variation.annotated_end;
  const std::int64_t end = varied_end > 0 ? varied_end : clip_.frame_of(clip_.truth.size());
  if (clip_.is_excerpt ? frames >= end : frames == end) return;
  throw InputError(fmt::format("{} has {} frames, but its ground truth has {} lines", clip_.source, frames,
                               varied_end > 0 ? varied_end : std::ssize(clip_.truth)));
}

}  // namespace saccade::eval
