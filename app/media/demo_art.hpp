#pragma once

#include <opencv2/core.hpp>

/// The pictures that the demo scene is put together from. All are 8-bit BGRA with premultiplied alpha.
namespace saccade::demo {

enum class Livery { chevrons, chequers, stripes, bands, spiral };

/// The width of a balloon as a share of its height, basket included.
inline constexpr float balloon_aspect = 0.75F;
inline constexpr float cloud_aspect = 3.2F;

/// Sky, mountains and lake. It is opaque.
[[nodiscard]] cv::Mat paint_landscape(cv::Size size);

/// The near shore and its pines, which hide what flies behind them.
[[nodiscard]] cv::Mat paint_foreground(cv::Size size);

/// A balloon that touches all four edges of its picture. `haze`, from 0 to 1, fades it into the distance.
[[nodiscard]] cv::Mat paint_balloon(Livery livery, int height, float haze);

[[nodiscard]] cv::Mat paint_cloud(int height, int seed);

}  // namespace saccade::demo
