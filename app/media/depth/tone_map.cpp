#include "media/depth/tone_map.hpp"

extern "C" {
#include <libavutil/pixfmt.h>
}

#include <algorithm>
#include <cmath>

// The transfers are those of ITU-R BT.2100, and the level of white is that of BT.2408.
namespace saccade {
namespace {

constexpr float paper_white_nits = 203;
constexpr float display_gamma = 2.4F;

constexpr float pq_peak_nits = 10000, pq_m1 = 2610.0F / 16384, pq_m2 = 2523.0F / 32;
constexpr float pq_c1 = 107.0F / 128, pq_c2 = 2413.0F / 128, pq_c3 = 2392.0F / 128;
constexpr float hlg_peak_nits = 1000, hlg_gamma = 1.2F;
constexpr float hlg_a = 0.17883277F, hlg_b = 0.28466892F, hlg_c = 0.55991073F;

constexpr int top_code = 1023;
constexpr int luma_step = 32, luma_nodes = 1024 / luma_step + 1;
constexpr int chroma_step = 16, chroma_nodes = 1024 / chroma_step + 1;

/// The shares of red, green and blue in luma.
cv::Vec3f luma_shares(ColourMatrix matrix) {
  if (matrix == ColourMatrix::bt2020) return {0.2627F, 0.678F, 0.0593F};
  return matrix == ColourMatrix::bt709 ? cv::Vec3f(0.2126F, 0.7152F, 0.0722F) : cv::Vec3f(0.299F, 0.587F, 0.114F);
}

cv::Matx33f to_bt709(int primaries) {
  if (primaries == AVCOL_PRI_BT709) return cv::Matx33f::eye();
  if (primaries == AVCOL_PRI_SMPTE432) return {1.2249F, -0.2249F, 0, -0.0421F, 1.0421F, 0, -0.0196F, -0.0786F, 1.0983F};
  return {1.6605F, -0.5876F, -0.0728F, -0.1246F, 1.1329F, -0.0083F, -0.0182F, -0.1006F, 1.1187F};
}

template <class Function>
cv::Vec3f each_channel(const cv::Vec3f& colour, Function function) {
  return {function(colour[0]), function(colour[1]), function(colour[2])};
}

cv::Vec3f nits_of(const cv::Vec3f& signal, int transfer) {
  if (transfer == AVCOL_TRC_SMPTE2084) {
    return each_channel(signal, [](float value) {
      const float root = std::pow(value, 1 / pq_m2);
      return pq_peak_nits * std::pow(std::max(root - pq_c1, 0.0F) / (pq_c2 - pq_c3 * root), 1 / pq_m1);
    });
  }
  const cv::Vec3f scene = each_channel(signal, [](float value) {
    return value <= 0.5F ? value * value / 3 : (std::exp((value - hlg_c) / hlg_a) + hlg_b) / 12;
  });
  return scene * (hlg_peak_nits * std::pow(scene.dot(luma_shares(ColourMatrix::bt2020)), hlg_gamma - 1));
}

cv::Vec3f signal_of(const cv::Vec3f& nits, int transfer) {
  if (transfer == AVCOL_TRC_SMPTE2084) {
    return each_channel(nits, [](float value) {
      const float power = std::pow(value / pq_peak_nits, pq_m1);
      return std::pow((pq_c1 + pq_c2 * power) / (1 + pq_c3 * power), pq_m2);
    });
  }
  const float luminance = std::max(1e-9F, nits.dot(luma_shares(ColourMatrix::bt2020)) / hlg_peak_nits);
  return each_channel(nits * (std::pow(luminance, 1 / hlg_gamma - 1) / hlg_peak_nits), [](float value) {
    return value <= 1.0F / 12 ? std::sqrt(3 * value) : hlg_a * std::log(12 * value - hlg_b) + hlg_c;
  });
}

/// Leaves shadows and faces as they are, and eases all that is brighter towards 1 without changing its hue.
cv::Vec3f rolled_off(const cv::Vec3f& light) {
  constexpr float knee = 0.5F;
  const float peak = std::max({light[0], light[1], light[2]});
  if (peak <= knee) return light;
  const float excess = (peak - knee) / (1 - knee);
  return light * ((knee + (1 - knee) * excess / (1 + excess)) / peak);
}

/// From 10-bit codes to those of 8-bit BT.709 in the limited range.
cv::Vec3f tone_mapped(int y, int u, int v, const YuvPicture& hdr, const ColourTags& tags) {
  const bool limited = hdr.range == ColourRange::limited;
  const float luma = limited ? (y - 64) / 876.0F : y / 1023.0F;
  const float chroma_gain = 2 / (limited ? 896.0F : 1023.0F);
  const cv::Vec3f from = luma_shares(hdr.matrix);
  const float red = luma + (v - 512) * chroma_gain * (1 - from[0]);
  const float blue = luma + (u - 512) * chroma_gain * (1 - from[2]);
  const auto clipped = [](float value) { return std::clamp(value, 0.0F, 1.0F); };
  const cv::Vec3f signal = each_channel({red, (luma - from[0] * red - from[2] * blue) / from[1], blue}, clipped);

  const cv::Vec3f light = to_bt709(tags.primaries) * nits_of(signal, tags.transfer) / paper_white_nits;
  const cv::Vec3f shown =
      each_channel(rolled_off(light), [&](float value) { return std::pow(clipped(value), 1 / display_gamma); });
  const cv::Vec3f to = luma_shares(ColourMatrix::bt709);
  const float grey = shown.dot(to);
  return {16 + 219 * grey, 128 + 112 * (shown[2] - grey) / (1 - to[2]), 128 + 112 * (shown[0] - grey) / (1 - to[0])};
}

}  // namespace

bool is_hdr(const ColourTags& tags) {
  return tags.transfer == AVCOL_TRC_SMPTE2084 || tags.transfer == AVCOL_TRC_ARIB_STD_B67;
}

Rgb as_signal(Rgb colour, const ColourTags& tags) {
  if (!is_hdr(tags)) return colour;
  const cv::Vec3f light = each_channel(cv::Vec3f(colour.red, colour.green, colour.blue),
                                       [](float level) { return std::pow(level / 255, display_gamma); });
  const cv::Vec3b signal = signal_of(to_bt709(tags.primaries).inv() * light * paper_white_nits, tags.transfer) * 255;
  return {signal[0], signal[1], signal[2]};
}

void ToneMap::tabulate(const YuvPicture& hdr, const ColourTags& tags) {
  greys_.clear();
  for (int y = 0; y <= top_code + 1; ++y) greys_.push_back(tone_mapped(y, 512, 512, hdr, tags)[0]);
  colours_.clear();
  for (int u = 0; u < chroma_nodes; ++u) {
    for (int v = 0; v < chroma_nodes; ++v) {
      for (int y = 0; y < luma_nodes; ++y) {
        const cv::Vec3f mapped = tone_mapped(y * luma_step, u * chroma_step, v * chroma_step, hdr, tags);
        colours_.emplace_back(mapped[0] - greys_[y * luma_step], mapped[1], mapped[2], 0);
      }
    }
  }
}

cv::Vec4f ToneMap::look_up(int y, int u, int v) const {
  const cv::Vec4f* corner = &colours_[(u / chroma_step * chroma_nodes + v / chroma_step) * luma_nodes + y / luma_step];
  const float along_y = static_cast<float>(y % luma_step) / luma_step;
  const float along_u = static_cast<float>(u % chroma_step) / chroma_step;
  const float along_v = static_cast<float>(v % chroma_step) / chroma_step;
  constexpr int next_v = luma_nodes, next_u = chroma_nodes * luma_nodes;
  const auto mix = [](float from, float to, float share) { return from + share * (to - from); };
  cv::Vec4f result;
  // The fourth channel is unused, but lets this loop become vector instructions.
  for (int i = 0; i < 4; ++i) {
    const auto edge = [&](int at) { return mix(corner[at][i], corner[at + 1][i], along_y); };
    const auto face = [&](int at) { return mix(edge(at), edge(at + next_v), along_v); };
    result[i] = mix(face(0), face(next_u), along_u);
  }
  return result;
}

/// Colour is looked up once for the four pixels that share it. An odd last row or column counts twice.
void ToneMap::map_rows(const YuvPicture& hdr, const Image& result, int chroma_row) const {
  const std::array rows{2 * chroma_row, std::min(2 * chroma_row + 1, result.height - 1)};
  const std::array from{hdr.planes[0].ptr<std::uint16_t>(rows[0]), hdr.planes[0].ptr<std::uint16_t>(rows[1])};
  const std::array to{writable(result, 0, rows[0]), writable(result, 0, rows[1])};
  const auto* from_u = hdr.planes[1].ptr<std::uint16_t>(chroma_row);
  const auto* from_v = hdr.planes[2].ptr<std::uint16_t>(chroma_row);
  std::uint8_t* to_u = writable(result, 1, chroma_row);
  std::uint8_t* to_v = writable(result, 2, chroma_row);
  const auto code = [](int sample) { return std::min(sample, top_code); };  // raw video may hold any 16 bits
  for (int x = 0, width = result.width; 2 * x < width; ++x) {
    const std::array columns{2 * x, std::min(2 * x + 1, width - 1)};
    std::array<int, 4> lumas{};
    for (int i = 0; i < 4; ++i) lumas[i] = code(from[i / 2][columns[i % 2]]);
    const cv::Vec4f colour = look_up((lumas[0] + lumas[1] + lumas[2] + lumas[3]) / 4, code(from_u[x]), code(from_v[x]));
    for (int i = 0; i < 4; ++i) to[i / 2][columns[i % 2]] = cv::saturate_cast<uchar>(greys_[lumas[i]] + colour[0]);
    to_u[x] = cv::saturate_cast<uchar>(colour[1]);
    to_v[x] = cv::saturate_cast<uchar>(colour[2]);
  }
}

Frame ToneMap::operator()(const YuvPicture& hdr, const ColourTags& tags, const FramePool& pool) {
  const std::array kind{tags.transfer, tags.primaries, static_cast<int>(hdr.matrix), static_cast<int>(hdr.range)};
  if (kind != tabulated_for_) tabulate(hdr, tags);
  tabulated_for_ = kind;
  Frame frame = pool.make({hdr.width(), hdr.height(), PixelFormat::i420, {}, Memory::host, ColourMatrix::bt709});
  cv::parallel_for_({0, hdr.planes[1].rows}, [&](const cv::Range& rows) {
    for (int row = rows.start; row < rows.end; ++row) map_rows(hdr, frame.image, row);
  });
  return frame;
}

}  // namespace saccade
