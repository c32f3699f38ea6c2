#include "media/annotator.hpp"

#include "media/recording/canvas.hpp"
#include "media/recording/styles.hpp"

namespace saccade {

struct Annotator::Parts {
  CanvasMaker canvases{false, Fields::none};
  std::unique_ptr<Painter> painter;
};

Annotator::Annotator(SourceInfo source) : parts_(std::make_unique<Parts>()) {
  source.colour_tags = {};  // it draws on the tone-mapped picture
  parts_->painter = make_box_painter(source);
}

Annotator::~Annotator() = default;

Frame Annotator::operator()(const Frame& frame, std::span<const NamedTrack> tracks) {
  const YuvPicture canvas = parts_->canvases.fresh(frame);
  parts_->painter->paint(canvas, frame.time_s, tracks);
  Image image{canvas.width(), canvas.height(), PixelFormat::i420, {}, Memory::host, canvas.matrix, canvas.range};
  std::ranges::transform(canvas.planes, image.planes.begin(), [](const cv::Mat& plane) {
    return Plane{plane.data, static_cast<std::ptrdiff_t>(plane.step)};
  });
  return {image, frame.index, frame.time_s, canvas.pixels};
}

}  // namespace saccade
