#include "cuda/image/pyramid_builder.hpp"

namespace saccade::cuda {
namespace {

using tracking::Pyramid;

/// A block makes one pixel of the coarsest level and all those under it.
constexpr int tile_side = 1 << (Pyramid::max_levels - 1);
constexpr int quads = tile_side / 2;
constexpr int block_rows = 8;

template <PixelFormat format>
__global__ void __launch_bounds__(quads* block_rows) fill_pyramid(Image image, YuvDecoder decode, Pyramid pyramid) {
  __shared__ Pixel tiles[2][quads][quads];
  const auto store = [&](int level, int x, int y, Pixel pixel) {
    const int width = pyramid.width >> level;
    x += blockIdx.x * (tile_side >> level);
    y += blockIdx.y * (tile_side >> level);
    if (x < width && y < pyramid.height >> level) pyramid.pixels[pyramid.pixels_before(level) + y * width + x] = pixel;
  };
  const int x = threadIdx.x;
  Pixel pixels[quads / block_rows][4];
  Pixel halves[quads / block_rows] = {};
  tracking::unrolled<quads / block_rows>([&](int turn) {
    tracking::unrolled<4>([&](int corner) {
      const int column = min(blockIdx.x * tile_side + 2 * x + corner % 2, image.width - 1);
      const int row =
          min(blockIdx.y * tile_side + 2 * (turn * block_rows + threadIdx.y) + corner / 2, image.height - 1);
      pixels[turn][corner] = read_pixel<format>(image, decode, column, column / 2, row);
    });
    const int column = blockIdx.x * quads + x;
    const int row = blockIdx.y * quads + turn * block_rows + threadIdx.y;
    if (column < image.width / 2 && row < image.height / 2)
      halves[turn] = tracking::read_half_size<format>(image, decode, column, row);
  });
  tracking::unrolled<quads / block_rows>([&](int turn) {
    const int y = turn * block_rows + threadIdx.y;
    const Pixel* quad = pixels[turn];
    tracking::unrolled<4>([&](int corner) { store(0, 2 * x + corner % 2, 2 * y + corner / 2, quad[corner]); });
    store(1, x, y, tiles[1][y][x] = halves[turn]);
  });
  tracking::unrolled<Pyramid::max_levels, 2>([&](int level) {
    __syncthreads();
    const int side = tile_side >> level;
    const int index = threadIdx.y * quads + threadIdx.x;
    if (index >= side * side) return;
    const int column = index % side;
    const int row = index / side;
    const Pixel* above = &tiles[(level - 1) % 2][2 * row][2 * column];
    store(level, column, row,
          tiles[level % 2][row][column] = tracking::mean_of(above[0], above[1], above[quads], above[quads + 1]));
  });
}

}  // namespace

void build_pyramid(const Image& image, const Pyramid& pyramid, KernelChain& chain) {
  auto* kernel = fill_pyramid<PixelFormat::grey>;
  if (image.format == PixelFormat::bgr) kernel = fill_pyramid<PixelFormat::bgr>;
  if (image.format == PixelFormat::rgb) kernel = fill_pyramid<PixelFormat::rgb>;
  if (image.format == PixelFormat::nv12) kernel = fill_pyramid<PixelFormat::nv12>;
  if (image.format == PixelFormat::i420) kernel = fill_pyramid<PixelFormat::i420>;
  const dim3 tiles((image.width + tile_side - 1) / tile_side, (image.height + tile_side - 1) / tile_side);
  chain.add(kernel, {tiles}, dim3(quads, block_rows), image, yuv_decoder(image.matrix, image.range), pyramid);
}

}  // namespace saccade::cuda
