#include "media/recording/canvas.hpp"

#include "media/plane_mat.hpp"

namespace saccade {
namespace {

bool has_even_sides(const Image& image) { return image.width % 2 == 0 && image.height % 2 == 0; }

Image i420_like(Image image) {
  if (image.format == PixelFormat::grey || image.format == PixelFormat::bgr) {
    image.matrix = usual_matrix(image.width, image.height);
    image.range = ColourRange::limited;
  }
  image.format = PixelFormat::i420;
  return image;
}

}  // namespace

Frame CanvasMaker::fresh(const Frame& frame) {
  const Frame canvas = shared(frame);
  return canvas.pixels == frame.pixels ? padded_copy(canvas) : canvas;
}

Frame CanvasMaker::shared(const Frame& frame) {
  const Frame canvas = as_i420(frame);
  return has_even_sides(canvas.image) ? canvas : padded_copy(canvas);
}

Frame CanvasMaker::as_i420(const Frame& frame) {
  const Image& image = frame.image;
  if (shape_.width == 0) shape_ = i420_like(image);
  const bool fits = image.format == shape_.format && image.memory == Memory::host && image.width == shape_.width &&
                    image.height == shape_.height && image.matrix == shape_.matrix && image.range == shape_.range;
  return fits ? frame : converter_.convert(frame, shape_);
}

Frame CanvasMaker::padded_copy(const Frame& frame) const {
  Image shape = frame.image;
  shape.width = even_up(shape.width);
  shape.height = even_up(shape.height);
  Frame canvas = pool_.make(shape);
  canvas.index = frame.index;
  canvas.time_s = frame.time_s;
  for (int plane = 0; plane < plane_count(shape.format); ++plane) {
    const cv::Mat from = plane_mat(frame.image, plane);
    const cv::Mat to = plane_mat(canvas.image, plane);
    cv::copyMakeBorder(from, to, 0, to.rows - from.rows, 0, to.cols - from.cols, cv::BORDER_REPLICATE);
  }
  return canvas;
}

}  // namespace saccade
