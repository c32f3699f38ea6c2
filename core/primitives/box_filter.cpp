#include <algorithm>

#include "core/cpu/dispatch.hpp"
#include "core/primitives/cpu_primitives.hpp"

// Sums slide down the columns and then along each row, so the time hardly depends on the radius.
namespace saccade::cpu {
namespace {

/// A band starts by summing a whole box of rows, so a thin one is not worth a thread.
constexpr int least_band_rows = 64;

void slide_along_row(const std::uint32_t* columns, int width, int channels, int radius, std::uint32_t* boxes) {
  const int last = width - 1;
  for (int channel = 0; channel < channels; ++channel) {
    const auto column = [&](int x) { return columns[x * channels + channel]; };
    std::uint32_t sum = column(0) * radius + column(last) * std::max(0, radius - last);
    for (int x = 0; x <= std::min(radius, last); ++x) sum += column(x);
    for (int x = 0; x < width; ++x) {
      boxes[x * channels + channel] = sum;
      sum += column(std::min(x + radius + 1, last)) - column(std::max(x - radius, 0));
    }
  }
}

/// `columns` and `boxes` are working memory, each as long as a row.
SACCADE_VECTORISED void filter_band(BoxFiltering job, int top, int bottom, std::uint32_t* columns,
                                    std::uint32_t* boxes) {
  const int samples = job.image.width;
  const auto source_row = [&](int y) { return row_of(job.image, clamp_index(y, job.image.height)); };
  const BoxMean mean(job.radius);
  std::fill_n(columns, samples, 0);
  for (int y = top - job.radius - 1; y < top + job.radius; ++y) {
    const std::uint8_t* entering = source_row(y);
    for (int x = 0; x < samples; ++x) columns[x] += entering[x];
  }
  for (int y = top; y < bottom; ++y) {
    const std::uint8_t* entering = source_row(y + job.radius);
    const std::uint8_t* leaving = source_row(y - job.radius - 1);
    for (int x = 0; x < samples; ++x) columns[x] += entering[x] - leaving[x];
    slide_along_row(columns, samples / job.channels, job.channels, job.radius, boxes);
    std::transform(boxes, boxes + samples, row_of(job.blurred, y), mean);
  }
}

}  // namespace

void CpuPrimitives::box_filter(const BoxFiltering& job, Stream) {
  const int height = job.image.height;
  const int bands = std::clamp(height / least_band_rows, 1, pool_.threads());
  const Grid<std::uint32_t> sums = box_sums_.grid(job.image.width, 2 * bands);
  pool_.for_each(bands, [&](int band, int) {
    filter_band(job, band * height / bands, (band + 1) * height / bands, row_of(sums, 2 * band),
                row_of(sums, 2 * band + 1));
  });
}

}  // namespace saccade::cpu
