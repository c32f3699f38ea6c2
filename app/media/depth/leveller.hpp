#pragma once

#include <opencv2/core.hpp>
#include <optional>
#include <vector>

#include "media/libav/libav.hpp"

namespace saccade {

/// Spreads the levels that a deep source really uses over 8 bits. Scientific and thermal cameras use so few of theirs
/// that dropping the low bits would leave a flat picture.
class Leveller {
 public:
  /// How many frames a survey should cover.
  static constexpr int survey_frames = 16;

  /// Fixes the mapping from frames all over a source, which `sample` gives by number, or null where it cannot.
  /// It asks for none if `first` is ordinary. Without a survey, the mapping is fitted again whenever the frames leave
  /// it, so it depends on their order.
  void survey(const AVFrame& first, const std::function<av::RawFrame(int)>& sample);

  /// A grey or BGR frame, or nothing if the plain conversion will do.
  [[nodiscard]] std::optional<Frame> operator()(const AVFrame& frame, const FramePool& pool);

 private:
  /// Levels count from 0 to 65535 at any depth, but floating-point ones may lie beyond that.
  struct Span {
    double low = 0;
    double high = 0;
    [[nodiscard]] double length() const { return high - low; }
  };

  struct Usage {
    Span bulk;  ///< Of nearly all pixels.
    Span all;   ///< Of all but lone ones, such as a sensor's hot pixels.
  };

  [[nodiscard]] bool is_narrow(const AVFrame& frame);
  [[nodiscard]] cv::Mat levels_of(const AVFrame& frame);
  [[nodiscard]] std::optional<Usage> usage_of(const cv::Mat& levels) const;
  [[nodiscard]] std::optional<Span> span_for(const Usage& usage) const;
  void follow(const cv::Mat& levels);
  void map_onto_bytes(std::optional<Span> span);
  [[nodiscard]] std::uint8_t byte_of(double level) const;

  av::Scaler scaler_;
  cv::Mat converted_;
  double step_ = 1;  ///< Between two levels of the source, or 0 if they are floating-point.
  bool surveyed_ = false;
  std::optional<Span> span_;
  std::vector<std::uint8_t> bytes_;  ///< Of each whole level.
};

}  // namespace saccade
