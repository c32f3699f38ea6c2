#include "media/recording/canvas.hpp"

#include <opencv2/imgproc.hpp>

#include "media/converter.hpp"
#include "media/plane_mat.hpp"
#include "media/recording/from_bgr.hpp"

namespace saccade {
namespace {

Image recorded_shape(const Frame& frame, const std::optional<YuvPicture>& original) {
  Image image = frame.image;
  if (original) {
    image.matrix = original->matrix;
    image.range = original->range;
  } else if (image.format == PixelFormat::grey || image.format == PixelFormat::bgr) {
    image.matrix = usual_matrix(image.width, image.height);
    image.range = ColourRange::limited;
  }
  return image;
}

/// Each line gets half from its own field and half from the other, so that none differs from its neighbours.
void merge_fields(const YuvPicture& picture, Fields fields) {
  const cv::Mat blend = (cv::Mat_<float>(3, 1) << 0.25F, 0.5F, 0.25F);
  const cv::Mat keep = cv::Mat::ones(1, 1, CV_32F);
  const bool across = fields == Fields::columns;
  for (const cv::Mat& plane : picture.planes) {
    cv::sepFilter2D(plane.clone(), plane, -1, across ? blend : keep, across ? keep : blend);
  }
}

}  // namespace

YuvPicture CanvasMaker::make(const Frame& frame, bool must_be_new) {
  const std::optional<YuvPicture> original =
      deep_ && frame.deep ? std::optional(frame.deep->upright(deep_tools_)) : std::nullopt;
  if (shape_.width == 0) shape_ = recorded_shape(frame, original);
  const std::optional<YuvPicture> lent = as_it_lies(frame, original);
  YuvPicture canvas = lent ? *lent : converted(frame, original);
  const bool is_odd = shape_.width % 2 != 0 || shape_.height % 2 != 0;
  if (is_odd || (lent && (must_be_new || to_merge_ != Fields::none))) canvas = padded_copy(canvas);
  if (to_merge_ != Fields::none) merge_fields(canvas, to_merge_);
  return canvas;
}

std::optional<YuvPicture> CanvasMaker::as_it_lies(const Frame& frame, const std::optional<YuvPicture>& original) const {
  const Image& image = frame.image;
  YuvPicture picture;
  if (original) {
    picture = *original;
  } else if (!deep_ && image.format == PixelFormat::i420 && image.memory == Memory::host) {
    picture = {
        {plane_mat(image, 0), plane_mat(image, 1), plane_mat(image, 2)}, image.matrix, image.range, frame.pixels};
  }
  const bool fits = picture.width() == shape_.width && picture.height() == shape_.height &&
                    picture.matrix == shape_.matrix && picture.range == shape_.range;
  return fits ? std::optional(picture) : std::nullopt;
}

YuvPicture CanvasMaker::converted(const Frame& frame, const std::optional<YuvPicture>& original) {
  YuvPicture canvas = YuvPicture::make({shape_.width, shape_.height}, deep_, shape_.matrix, shape_.range, conversions_);
  const Frame on_host = downloads_.on_host(frame);
  const Image& image = on_host.image;
  if (!deep_ && image.format == PixelFormat::bgr &&
      cv::Size(image.width, image.height) == canvas.planes[1].size() * 2 && image.width == shape_.width &&
      image.height == shape_.height) {
    fill_from_bgr(image, canvas);
    return canvas;
  }
  scaler_.convert(original ? av::pixels_of(*original) : av::pixels_of(image), av::pixels_of(canvas));
  return canvas;
}

YuvPicture CanvasMaker::padded_copy(const YuvPicture& picture) const {
  YuvPicture canvas = picture.blank({even_up(picture.width()), even_up(picture.height())}, copies_);
  for (std::size_t plane = 0; plane < canvas.planes.size(); ++plane) {
    const cv::Mat& from = picture.planes[plane];
    const cv::Mat& to = canvas.planes[plane];
    cv::copyMakeBorder(from, to, 0, to.rows - from.rows, 0, to.cols - from.cols, cv::BORDER_REPLICATE);
  }
  return canvas;
}

}  // namespace saccade
