#include <saccade/cuda_status.hpp>
#include <saccade/primitives.hpp>
#include <string>

#include "core/checks.hpp"
#include "core/image_layout.hpp"
#include "core/primitives/cpu_primitives.hpp"
#if SACCADE_HAS_CUDA
#include "cuda/primitives/cuda_primitives.hpp"
#endif

namespace saccade {
namespace {

std::string size_text(int width, int height) { return std::to_string(width) + "x" + std::to_string(height); }

int channels_of(const Image& image) { return samples_per_pixel(image.format); }

/// The first plane, which is all that the primitives read.
Bytes checked_samples(Image image) {
  check_choice("the pixel format", image.format, PixelFormat::rgb);
  if (channels_of(image) == 1) image.format = PixelFormat::grey;
  check_image(image);
  return {image.planes[0].data, image.width * channels_of(image), image.height, image.planes[0].pitch, image.memory};
}

Bytes checked_grey(const char* name, const Image& image) {
  if (channels_of(image) == 1) return checked_samples(image);
  throw InputError(std::string(name) + " must be grey, nv12 or i420, not " +
                   (image.format == PixelFormat::bgr ? "bgr" : "rgb"));
}

template <class T>
void check_grid(const char* name, const Grid<T>& grid, int width, int height, Memory memory) {
  const auto refuse = [&](const std::string& fault) { throw InputError(name + (" " + fault)); };
  constexpr auto size = static_cast<std::ptrdiff_t>(sizeof(T));
  if (grid.width != width || grid.height != height) {
    refuse("must be " + size_text(width, height) + ", not " + size_text(grid.width, grid.height));
  }
  if (grid.data == nullptr) refuse("is null");
  if (grid.memory != memory) refuse("must lie in the same kind of memory as the other arguments");
  if (grid.pitch < width * size) {
    refuse("has a pitch of " + std::to_string(grid.pitch) + " bytes, but its rows take " +
           std::to_string(width * size));
  }
  if (grid.pitch % size != 0 || reinterpret_cast<std::uintptr_t>(grid.data) % size != 0) {
    refuse("must have an address and a pitch that are multiples of " + std::to_string(size) + " bytes");
  }
}

Bytes checked_pattern(const Image& pattern, const Bytes& image) {
  const Bytes samples = checked_grey("the pattern", pattern);
  check_range("the pattern's width", pattern.width, 1, std::min(image.width, max_pattern_side));
  check_range("the pattern's height", pattern.height, 1, std::min(image.height, max_pattern_side));
  check_grid("the pattern", samples, pattern.width, pattern.height, image.memory);
  return samples;
}

void check_min_variance(int min_variance) {
  if (min_variance < 0) throw InputError("the least variance must be 0 or more, not " + std::to_string(min_variance));
}

}  // namespace

struct Primitives::Parts {
  cpu::CpuPrimitives host;
  std::unique_ptr<PrimitiveBackend> device;

  explicit Parts(int threads) : host(threads) {}

  PrimitiveBackend& backend_for(Memory memory) {
    check_choice("the kind of memory", memory, Memory::device);
    if (memory == Memory::host) return host;
    if (!device) {
      const CudaStatus status = cuda_status();
      if (!status.available) throw DeviceError("device memory needs CUDA, but " + status.detail);
#if SACCADE_HAS_CUDA
      device = std::make_unique<cuda::CudaPrimitives>();
#endif
    }
    return *device;
  }

  template <class Square>
  void filter_variance(const Integrals<Square>& integrals, std::span<const Rectangle> windows, int min_variance,
                       std::span<std::uint8_t> keep, Stream stream) {
    const auto& [sums, squares] = integrals;
    check_range("the sums' width", sums.width, 2, max_image_side + 1);
    check_range("the sums' height", sums.height, 2, max_image_side + 1);
    check_grid("the grid of sums", sums, sums.width, sums.height, sums.memory);
    check_grid("the grid of squares", squares, sums.width, sums.height, sums.memory);
    check_min_variance(min_variance);
    if (keep.size() != windows.size()) {
      throw InputError("there are " + std::to_string(windows.size()) + " windows, but room for " +
                       std::to_string(keep.size()) + " results");
    }
    if (!windows.empty()) backend_for(sums.memory).filter_variance(integrals, windows, min_variance, keep, stream);
  }
};

Primitives::Primitives(int threads) {
  check_settings({.threads = threads, .tuning = {}});
  parts_ = std::make_unique<Parts>(threads);
}

Primitives::~Primitives() = default;
Primitives::Primitives(Primitives&&) noexcept = default;
Primitives& Primitives::operator=(Primitives&&) noexcept = default;

void Primitives::ssd_map(const Image& image, const Image& pattern, const Grid<std::uint32_t>& costs, Stream stream) {
  const Bytes grey = checked_grey("the image", image);
  const Bytes wanted = checked_pattern(pattern, grey);
  check_grid("the grid of costs", costs, image.width - pattern.width + 1, image.height - pattern.height + 1,
             image.memory);
  parts_->backend_for(image.memory).ssd_map(grey, wanted, costs, stream);
}

Match Primitives::best_match(const Image& image, const Image& pattern, Stream stream) {
  return *best_textured_match(image, pattern, 0, stream);
}

std::optional<Match> Primitives::best_textured_match(const Image& image, const Image& pattern, int min_variance,
                                                     Stream stream) {
  const Bytes grey = checked_grey("the image", image);
  const Bytes wanted = checked_pattern(pattern, grey);
  check_min_variance(min_variance);
  return parts_->backend_for(image.memory).best_match(grey, wanted, min_variance, stream);
}

void Primitives::integrate(const Image& image, const Grid<std::uint32_t>& sums, const Grid<std::uint64_t>& squares,
                           Stream stream) {
  const Bytes grey = checked_grey("the image", image);
  check_grid("the grid of sums", sums, image.width + 1, image.height + 1, image.memory);
  check_grid("the grid of squares", squares, image.width + 1, image.height + 1, image.memory);
  parts_->backend_for(image.memory).integrate(grey, sums, squares, stream);
}

void Primitives::filter_variance(const Grid<const std::uint32_t>& sums, const Grid<const std::uint64_t>& squares,
                                 std::span<const Rectangle> windows, int min_variance, std::span<std::uint8_t> keep,
                                 Stream stream) {
  parts_->filter_variance<std::uint64_t>({sums, squares}, windows, min_variance, keep, stream);
}

void Primitives::filter_variance(const Grid<const std::uint32_t>& sums, const Grid<const double>& squares,
                                 std::span<const Rectangle> windows, int min_variance, std::span<std::uint8_t> keep,
                                 Stream stream) {
  parts_->filter_variance<double>({sums, squares}, windows, min_variance, keep, stream);
}

void Primitives::match_blocks(const Image& from, const Image& to, int patch_radius, int search_radius,
                              const Grid<Motion>& motion, Stream stream) {
  const BlockMatching job{checked_samples(from), checked_samples(to), channels_of(from),
                          patch_radius,          search_radius,       motion};
  if (from.format != to.format && channels_of(from) + channels_of(to) > 2) {
    throw InputError("the two images must be both grey, both bgr or both rgb");
  }
  if (to.width != from.width || to.height != from.height) {
    throw InputError("the two images must have one size, not " + size_text(from.width, from.height) + " and " +
                     size_text(to.width, to.height));
  }
  check_grid("the second image", job.to, job.from.width, job.from.height, from.memory);
  check_range("the patch radius", patch_radius, 0, max_patch_radius);
  check_range("the search radius", search_radius, 0, max_search_radius);
  check_grid("the grid of motion", motion, from.width, from.height, from.memory);
  parts_->backend_for(from.memory).match_blocks(job, stream);
}

void Primitives::box_filter(const Image& image, int radius, const Grid<std::uint8_t>& blurred, Stream stream) {
  const BoxFiltering job{checked_samples(image), channels_of(image), radius, blurred};
  check_range("the box's radius", radius, 0, max_box_radius);
  check_grid("the blurred grid", blurred, job.image.width, image.height, image.memory);
  if (blurred.data == job.image.data) throw InputError("the box filter cannot work in place");
  parts_->backend_for(image.memory).box_filter(job, stream);
}

}  // namespace saccade
