#include "media/depth/leveller.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <span>

#include "media/depth/tone_map.hpp"

namespace saccade {
namespace {

constexpr double top_level = 65535;
/// The span goes to the bytes between these. The rest are for what lies beyond it.
constexpr double low_byte = 16, high_byte = 232;

const AVPixFmtDescriptor& traits_of(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

bool is_rgb(const AVFrame& frame) { return (traits_of(frame).flags & AV_PIX_FMT_FLAG_RGB) != 0; }
bool is_yuv(const AVFrame& frame) { return !is_rgb(frame) && traits_of(frame).nb_components >= 3; }

bool has_deep_levels(const AVFrame& frame) {
  if (frame.format == AV_PIX_FMT_GRAYF32) return true;
  const AVPixFmtDescriptor& traits = traits_of(frame);
  return traits.comp[0].depth > 8 && (traits.flags & AV_PIX_FMT_FLAG_FLOAT) == 0 &&
         !is_hdr({frame.color_primaries, frame.color_trc});
}

/// Many encoders take no grey, so a grey camera's video is often stored as YUV.
bool is_coloured_yuv(const AVFrame& frame) {
  if (!is_yuv(frame)) return false;
  const AVPixFmtDescriptor& traits = traits_of(frame);
  std::array<const std::uint8_t*, 4> planes{frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
  std::vector<std::uint16_t> row(frame.width >> traits.log2_chroma_w);
  const int neutral = 1 << (traits.comp[1].depth - 1);
  for (int y = 0; y < frame.height >> traits.log2_chroma_h; y += 4) {
    for (const int component : {1, 2}) {
      av_read_image_line(row.data(), planes.data(), frame.linesize, &traits, 0, y, component, std::ssize(row), 0);
      if (std::ranges::any_of(row, [&](int sample) { return std::abs(sample - neutral) > neutral / 128; })) return true;
    }
  }
  return false;
}

/// The value with this share of the others below it.
double quantile(std::vector<double>& values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace

/// CV_16UC1, CV_16UC3 or CV_32FC1. It lasts until the next call.
cv::Mat Leveller::levels_of(const AVFrame& frame) {
  av::Pixels from = av::pixels_of(frame);
  if (from.format == AV_PIX_FMT_GRAYF32) {
    step_ = 0;
    cv::Mat levels(frame.height, frame.width, CV_32FC1);
    for (int y = 0; y < frame.height; ++y) {
      const auto* row = reinterpret_cast<const float*>(from.data[0] + static_cast<std::ptrdiff_t>(y) * from.pitch[0]);
      std::transform(row, row + frame.width, levels.ptr<float>(y), [](float value) {
        const float level = value * static_cast<float>(top_level);
        return std::isfinite(level) ? level : 0;
      });
    }
    return levels;
  }
  step_ = std::ldexp(1, 16 - traits_of(frame).comp[0].depth);
  from.range = ColourRange::full;  // or else all below video's black would be lost
  constexpr int padding = 64;
  converted_.create(frame.height + 1, FFALIGN(frame.width, padding) + padding, is_rgb(frame) ? CV_16UC3 : CV_16UC1);
  const AVPixelFormat format = is_rgb(frame) ? AV_PIX_FMT_BGR48 : AV_PIX_FMT_GRAY16;
  const int pitch = static_cast<int>(converted_.step);
  scaler_.convert(from, {frame.width, frame.height, format, {converted_.data}, {pitch}, from.matrix, from.range});
  return converted_(cv::Rect(0, 0, frame.width, frame.height));
}

/// Pure black and white do not count, since they are borders, lettering or saturation. Empty if there is nothing else.
std::optional<Leveller::Usage> Leveller::usage_of(const cv::Mat& levels) const {
  cv::Mat smooth;
  cv::medianBlur(levels, smooth, 3);
  smooth.reshape(1).convertTo(smooth, CV_32F);
  const double white = step_ > 0 ? top_level - 4 * step_ : HUGE_VAL;
  constexpr std::size_t enough = 20'000;
  const std::size_t stride = (smooth.total() / enough) | 1;
  std::vector<double> some;
  Span all{HUGE_VAL, -HUGE_VAL};
  std::size_t until_next = 0;
  for (const double level : std::span(smooth.ptr<float>(), smooth.total())) {
    if (level == 0 || level >= white) continue;
    all = {std::min(all.low, level), std::max(all.high, level)};
    if (until_next-- > 0) continue;
    some.push_back(level);
    until_next = stride - 1;
  }
  if (some.empty()) return std::nullopt;
  return Usage{{quantile(some, 0.005), quantile(some, 0.995)}, all};
}

/// It reaches out for small bright or dark things, but not so far that the rest would be flat.
std::optional<Leveller::Span> Leveller::span_for(const Usage& usage) const {
  const auto& [bulk, all] = usage;
  const double reach = bulk.length() > 0 ? std::max(2 * bulk.length(), 128 * step_) : all.length();
  const Span span{std::max(all.low, bulk.low - reach), std::min(all.high, bulk.high + reach)};
  const bool within_range = span.low >= 0 && span.high <= top_level;
  if (span.length() <= 0 || (within_range && span.length() > top_level / 3)) return std::nullopt;
  constexpr int least_levels = 32;  // fewer are mostly noise
  const double margin = std::max(0.0, least_levels * step_ - span.length()) / 2;
  return Span{span.low - margin, span.high + margin};
}

/// Whether it has more than 8 bits, and makes little use of them.
bool Leveller::is_narrow(const AVFrame& frame) {
  if (!has_deep_levels(frame) || is_coloured_yuv(frame)) return false;
  const std::optional<Usage> usage = usage_of(levels_of(frame));
  return !usage || usage->all.length() == 0 || span_for(*usage);
}

void Leveller::survey(const AVFrame& first, const std::function<av::RawFrame(int)>& sample) {
  surveyed_ = true;
  if (!is_narrow(first)) return;
  std::vector<double> lows, highs;
  Span all{HUGE_VAL, -HUGE_VAL};
  const auto add = [&](const AVFrame& frame) {
    const std::optional<Usage> usage = usage_of(levels_of(frame));
    if (!usage) return;
    lows.push_back(usage->bulk.low);
    highs.push_back(usage->bulk.high);
    all = {std::min(all.low, usage->all.low), std::max(all.high, usage->all.high)};
  };
  add(first);
  for (int number = 1; number < survey_frames; ++number) {
    const av::RawFrame frame = sample(number);
    if (!frame || !has_deep_levels(*frame)) continue;
    if (is_coloured_yuv(*frame)) return;
    add(*frame);
  }
  if (lows.empty()) return;
  constexpr double stray_share = 0.07;  // a flash or a closed shutter among the frames
  map_onto_bytes(span_for({{quantile(lows, stray_share), quantile(highs, 1 - stray_share)}, all}));
}

void Leveller::follow(const cv::Mat& levels) {
  const std::optional<Usage> usage = usage_of(levels);
  if (!usage || usage->all.length() == 0) return;
  const std::optional<Span> own = span_for(*usage);
  if (span_) {
    const double slack = span_->length() / 4;
    const bool is_inside = usage->bulk.low >= span_->low - slack && usage->bulk.high <= span_->high + slack;
    if (is_inside && (!own || own->length() > slack)) return;
  }
  map_onto_bytes(own);
}

void Leveller::map_onto_bytes(std::optional<Span> span) {
  span_ = span;
  bytes_.clear();
  for (int level = 0; span_ && level <= top_level; ++level) bytes_.push_back(byte_of(level));
}

/// Straight within the span, and ever flatter beyond it, so that what the survey missed keeps some texture.
std::uint8_t Leveller::byte_of(double level) const {
  const double straight = low_byte + (high_byte - low_byte) * (level - span_->low) / span_->length();
  const double inside = std::clamp(straight, low_byte, high_byte);
  constexpr double softness = 4;
  const double beyond = straight - inside;
  if (beyond == 0) return cv::saturate_cast<std::uint8_t>(inside);
  return cv::saturate_cast<std::uint8_t>(inside +
                                         std::copysign(softness * std::log1p(std::abs(beyond) / softness), beyond));
}

std::optional<Frame> Leveller::operator()(const AVFrame& frame, const FramePool& pool) {
  // Without a survey, a film that fades in from black cannot be told from a grey camera's YUV.
  if (!has_deep_levels(frame) || (surveyed_ ? !span_ : is_yuv(frame)) || is_coloured_yuv(frame)) return std::nullopt;
  const cv::Mat levels = levels_of(frame);
  if (!surveyed_) follow(levels);
  if (!span_) return std::nullopt;
  Frame result = pool.make({frame.width, frame.height, is_rgb(frame) ? PixelFormat::bgr : PixelFormat::grey});
  const int count = levels.cols * levels.channels();
  for (int y = 0; y < levels.rows; ++y) {
    std::uint8_t* row = writable(result.image, 0, y);
    if (levels.depth() == CV_32F) {
      std::transform(levels.ptr<float>(y), levels.ptr<float>(y) + count, row, [&](float x) { return byte_of(x); });
    } else {
      std::transform(levels.ptr<ushort>(y), levels.ptr<ushort>(y) + count, row, [&](ushort x) { return bytes_[x]; });
    }
  }
  return result;
}

}  // namespace saccade
