#pragma once

#include <memory>
#include <optional>
#include <saccade/errors.hpp>
#include <saccade/primitive_types.hpp>
#include <span>

namespace saccade {

/// Exact integer image operations, with the threads and the working memory that they need. That memory grows to the
/// largest call so far, so a repeated call allocates nothing.
///
/// All the arguments of a call lie in the same kind of memory, and no output overlaps an input. Host memory runs on
/// the CPU. Device memory runs on the GPU: the work is queued on `stream`, and only a call that returns a value waits
/// for it. Both give the same bits. An nv12 or i420 image counts as the grey image of its luma plane.
///
/// Use an object from one thread at a time, and let its work on one stream finish before giving it another.
/// A bad argument throws InputError, and a failure of CUDA throws DeviceError.
class Primitives {
 public:
  /// The CPU uses up to `threads` threads; 0 is one a core.
  explicit Primitives(int threads = 0);
  ~Primitives();
  Primitives(Primitives&&) noexcept;
  Primitives& operator=(Primitives&&) noexcept;

  /// The sum of squared differences (SSD) between a grey pattern and each window of its size in a grey image.
  /// `costs` is image.width - pattern.width + 1 wide, and likewise high.
  void ssd_map(const Image& image, const Image& pattern, const Grid<std::uint32_t>& costs, Stream stream = {});

  /// The window with the least SSD; of equals, the first in row order.
  [[nodiscard]] Match best_match(const Image& image, const Image& pattern, Stream stream = {});

  /// The same among the windows whose variance is at least `min_variance`, if there are any. Regions in which every
  /// window is rejected are not compared with the pattern.
  [[nodiscard]] std::optional<Match> best_textured_match(const Image& image, const Image& pattern, int min_variance,
                                                         Stream stream = {});

  /// The sums, and the sums of squares, of a grey image's pixels above and left of each corner. Both are one wider and
  /// one higher than the image. `sums` wraps round at 2^32, which leaves the sum over a window exact.
  void integrate(const Image& image, const Grid<std::uint32_t>& sums, const Grid<std::uint64_t>& squares,
                 Stream stream = {});

  /// Sets keep[i] to 1 if the variance in windows[i] is at least `min_variance`, and otherwise to 0. A window that is
  /// empty, leaves the image or has more than max_window_pixels gets 0.
  void filter_variance(const Grid<const std::uint32_t>& sums, const Grid<const std::uint64_t>& squares,
                       std::span<const Rectangle> windows, int min_variance, std::span<std::uint8_t> keep,
                       Stream stream = {});

  /// The same from the integrals of OpenCV, whose squares are doubles.
  void filter_variance(const Grid<const std::uint32_t>& sums, const Grid<const double>& squares,
                       std::span<const Rectangle> windows, int min_variance, std::span<std::uint8_t> keep,
                       Stream stream = {});

  /// For each pixel of `from`, the displacement of up to `search_radius` on each axis at which the square patch round
  /// it has the least SSD in `to`. The images have the same size, are both grey, both bgr or both rgb, and repeat
  /// their edge pixels outwards. Of equal costs the shortest displacement wins, and then the first in row order.
  void match_blocks(const Image& from, const Image& to, int patch_radius, int search_radius, const Grid<Motion>& motion,
                    Stream stream = {});

  /// The rounded mean of the square of 2 * radius + 1 pixels round each pixel of a grey, bgr or rgb image, which
  /// repeats its edge pixels outwards. `blurred` has the image's size and channels.
  void box_filter(const Image& image, int radius, const Grid<std::uint8_t>& blurred, Stream stream = {});

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace saccade
