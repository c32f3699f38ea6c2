#include "core/cpu/nn/kernels.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <new>

#include "core/cpu/dispatch.hpp"
#include "core/cpu/nn/gemm_parts.hpp"
#include "core/cpu/nn/lanes.hpp"
#include "core/cpu/nn/product.hpp"
#include "core/cpu/nn/quantised.hpp"

namespace saccade::cpu {
namespace {

using namespace nn;

/// Rows that a thread takes at once: enough to pay for oneDNN's packing of the other operand.
constexpr int piece_rows = 128;
constexpr int most_piece_rows = 2 * piece_rows;
/// An operation is cut into so many pieces, where they stay large enough, to keep as many cores busy.
constexpr int wanted_pieces = 16;

int pieces_of(int rows, int each = piece_rows) { return (rows + each - 1) / each; }

struct Cut {
  int rows;    ///< Of a piece.
  int across;  ///< Pieces side by side.
};

/// Halves the pieces, first in width, while there are too few.
Cut cut_of(const Tensor& out) {
  Cut cut{most_piece_rows, 1};
  while (pieces_of(out.rows, cut.rows) * cut.across < wanted_pieces) {
    const int columns = out.columns / cut.across;
    if (columns >= 2 * piece_rows && columns % (2 * pack_size) == 0) {
      cut.across *= 2;
    } else if (cut.rows > piece_rows) {
      cut.rows = piece_rows;
    } else {
      break;
    }
  }
  return cut;
}

/// Calls work(piece, worker), which returns false if oneDNN could not get its memory.
template <class Work>
void share_out(ThreadPool& pool, int pieces, const Work& work) {
  std::atomic<bool> failed = false;
  pool.for_each(pieces, [&](int piece, int worker) {
    if (!work(piece, worker)) failed = true;
  });
  if (failed) throw std::bad_alloc();
}

SACCADE_WIDELY_VECTORISED void finish_products(const Gemm gemm) {
  for (int row = 0; row < gemm.out.rows; ++row)
    finish_row(gemm, row, [products = gemm.out.at<float>(row)](int at) { return products[at]; });
}

/// Its results do not depend on the cut, so that may suit the number of threads.
template <class Rows>
void run_quantised(const Gemm& gemm, ThreadPool& pool, const Rows& some_rows) {
  const auto& weight = *static_cast<const QuantisedWeight*>(gemm.quantised);
  const int rows = gemm.in.rows, wanted = 2 * pool.threads() - 1;
  int each = piece_rows;
  while (each > piece_rows / 4 && pieces_of(rows, each) * weight.panels() < wanted) each /= 2;
  const int down = pieces_of(rows, each), across = lesser(pieces_of(wanted, down), weight.panels());
  share_out(pool, down * across, [&](int piece, int worker) {
    const int first = piece / across * each, part = piece % across;
    return weight.run(some_rows(first, lesser(each, rows - first), worker), part * weight.panels() / across,
                      (part + 1) * weight.panels() / across);
  });
}

/// some_rows(first, count, worker) gives the part of the Gemm that takes those rows, with its input ready.
template <class Rows>
void run_product(const Gemm& gemm, ThreadPool& pool, const Rows& some_rows) {
  if (gemm.quantised != nullptr) return run_quantised(gemm, pool, some_rows);
  const int rows = gemm.in.rows;
  const Cut cut = cut_of(gemm.out);
  share_out(pool, pieces_of(rows, cut.rows) * cut.across, [&](int piece, int worker) {
    const int columns = gemm.out.columns / cut.across;
    const int first = piece / cut.across * cut.rows;
    const Gemm part =
        outputs_of(some_rows(first, lesser(cut.rows, rows - first), worker), piece % cut.across * columns, columns);
    if (!multiply(part.in, part.weight, true, part.out)) return false;
    finish_products(part);
    return true;
  });
}

/// So many rows of an Im2col's result. A piece's stay in the cache, where all of them would not.
void gather_patches(const Im2col& patches, int first, int count, float* to) {
  const int channels = patches.in.columns;
  for (int row = first; row < first + count; ++row) {
    const Place place = Place::of(row, patches.sides.over(patches.step));
    for (int down = 0; down < patches.kernel; ++down) {
      for (int across = 0; across < patches.kernel; ++across) {
        const Place from = patches.source(place, across, down);
        to = from.inside(patches.sides) ? std::copy_n(patches.in.at<float>(from.row(patches.sides)), channels, to)
                                        : std::fill_n(to, channels, 0.0F);
      }
    }
  }
}

SACCADE_WIDELY_VECTORISED void normalise_rows(const Norm norm, int first, int end) {
  const int columns = norm.in.columns;
  const float* gain = norm.gain.at<float>(0);
  const float* bias = norm.bias.at<float>(0);
  for (int row = first; row < end; ++row) {
    const float* in = norm.in.at<float>(row);
    float* out = norm.out.at<float>(row);
    const float mean =
        fold_lanes(columns, 0, [&](int at) { return in[at]; }, std::plus()) / static_cast<float>(columns);
    const float squares = fold_lanes(columns, 0, [&](int at) { return square(in[at] - mean); }, std::plus());
    const float scale = 1 / sqrtf(squares / static_cast<float>(columns) + norm.epsilon);
    for (int at = 0; at < columns; ++at) out[at] = (in[at] - mean) * scale * gain[at] + bias[at];
    if (!norm.then_gelu) continue;
    for (int at = 0; at < columns; ++at) out[at] = gelu(out[at]);
  }
}

/// 2 to a power of at most 0, within 3e-6 of itself, in a form that vectorises. It stops far above subnormal numbers.
inline float power_of_two(float power) {
  power = greater(power, -60.0F);
  const int whole = static_cast<int>(power - 0.5F);
  const float x = (power - static_cast<float>(whole)) * 0.69314718F;
  const float rest = 1 + x * (1 + x * (0.5F + x * (1.0F / 6 + x * (1.0F / 24 + x * (1.0F / 120)))));
  return rest * std::bit_cast<float>((whole + 127) << 23);
}

/// Turns each row of logits, to the base 2, into weights, and leaves the inverse of their sum in `scales`.
SACCADE_WIDELY_VECTORISED void weigh_rows(const Tensor logits, int zero_keys, float* scales) {
  for (int row = 0; row < logits.rows; ++row) {
    float* values = logits.at<float>(row);
    const auto value = [&](int at) { return values[at]; };
    const float most = fold_lanes(logits.columns, zero_keys > 0 ? 0 : values[0], value,
                                  [](float a, float b) { return greater(a, b); });
    for (int at = 0; at < logits.columns; ++at) values[at] = power_of_two(values[at] - most);
    const float zeros = zero_keys > 0 ? static_cast<float>(zero_keys) * power_of_two(-most) : 0;
    scales[row] = 1 / (fold_lanes(logits.columns, 0, value, std::plus()) + zeros);
  }
}

/// One head's share of a piece of one group's queries.
class AttentionPiece {
 public:
  AttentionPiece(const Attention& attention, int group, int head, int first, int most, float* scratch)
      : attention_(attention),
        queries_(attention.queries_of(group)),
        keys_(attention.keys_of(group)),
        head_(head),
        first_(first),
        count_(lesser(most, queries_.count - first)),
        scratch_(scratch) {}

  bool run() {
    if (count_ <= 0) return true;
    constexpr float log2_e = 1.44269504F;
    const Tensor queries = gather_queries();
    const Tensor keys = of_keys(attention_.keys);
    const Tensor values = of_keys(attention_.values);
    const Tensor logits = take(count_, keys_.count);
    const Tensor sums = take(count_, values.columns);
    float scales[piece_rows];
    if (!multiply(queries, keys, true, logits, log2_e / sqrtf(static_cast<float>(keys.columns)))) return false;
    weigh_rows(logits, attention_.zero_keys(keys_), scales);
    if (!multiply(logits, values, false, sums)) return false;
    for (int index = 0; index < count_; ++index) {
      const int row = queries_.row(first_ + index);
      const float* sum = sums.at<float>(index);
      float* out = attention_.out.at<float>(row, head_ * sums.columns);
      for (int at = 0; at < sums.columns; ++at) out[at] = sum[at] * scales[index];
      if (attention_.residual.data == nullptr) continue;
      const float* residual = attention_.residual.at<float>(row, head_ * sums.columns);
      for (int at = 0; at < sums.columns; ++at) out[at] += residual[at];
    }
    return true;
  }

 private:
  Tensor take(int rows, int columns) {
    const int stride = (columns + pack_size - 1) / pack_size * pack_size;
    return {std::exchange(scratch_, scratch_ + rows * stride), rows, columns, stride};
  }

  Tensor gather_queries() {
    const Tensor queries = take(count_, attention_.key_channels());
    for (int index = 0; index < count_; ++index) {
      std::copy_n(attention_.queries.at<float>(queries_.row(first_ + index), head_ * queries.columns), queries.columns,
                  queries.at<float>(index));
    }
    return queries;
  }

  /// The head's keys or values, where they lie if their rows follow each other.
  Tensor of_keys(const Tensor& all) {
    const int channels = all.columns / attention_.heads;
    if (keys_.width == keys_.pitch)
      return {all.at<float>(keys_.first, head_ * channels), keys_.count, channels, all.stride};
    const Tensor copy = take(keys_.count, channels);
    for (int index = 0; index < keys_.count; ++index) {
      std::copy_n(all.at<float>(keys_.row(index), head_ * channels), channels, copy.at<float>(index));
    }
    return copy;
  }

  const Attention& attention_;
  RowSet queries_;
  RowSet keys_;
  int head_;
  int first_;
  int count_;
  float* scratch_;
};

}  // namespace

std::size_t scratch_floats(const Operation& operation) {
  if (const auto* convolution = std::get_if<Convolution>(&operation))
    return std::size_t{most_piece_rows} * convolution->product.in.columns;
  const auto* attention = std::get_if<Attention>(&operation);
  if (attention == nullptr) return 0;
  const std::size_t keys = attention->keys_of(0).count + pack_size;
  const std::size_t channels = attention->key_channels() + attention->value_channels();
  return piece_rows * (keys + channels) + (attention->window > 0 ? keys * channels : 0);
}

void run_operation(const Gemm& gemm, ThreadPool& pool, std::span<FloatScratch> /*scratch*/) {
  run_product(gemm, pool, [&](int first, int count, int /*worker*/) { return rows_of(gemm, first, count); });
}

void run_operation(const Convolution& convolution, ThreadPool& pool, std::span<FloatScratch> scratch) {
  run_product(convolution.product, pool, [&](int first, int count, int worker) {
    Gemm part = rows_of(convolution.product, first, count);
    part.in = {scratch[worker].data(), count, part.in.columns, part.in.columns};
    gather_patches(convolution.patches, first, count, scratch[worker].data());
    return part;
  });
}

void run_operation(const Norm& norm, ThreadPool& pool, std::span<FloatScratch> /*scratch*/) {
  pool.for_each(pieces_of(norm.in.rows), [&](int piece, int /*worker*/) {
    normalise_rows(norm, piece * piece_rows, lesser((piece + 1) * piece_rows, norm.in.rows));
  });
}

void run_operation(const Attention& attention, ThreadPool& pool, std::span<FloatScratch> scratch) {
  const int heads = attention.groups() * attention.heads;
  const int queries = attention.queries_of(0).count;
  const int rows = heads * pieces_of(queries) < wanted_pieces ? piece_rows / 2 : piece_rows;
  const int pieces = pieces_of(queries, rows);
  share_out(pool, heads * pieces, [&](int index, int worker) {
    const int piece = index / attention.heads;
    return AttentionPiece(attention, piece / pieces, index % attention.heads, piece % pieces * rows, rows,
                          scratch[worker].data())
        .run();
  });
}

}  // namespace saccade::cpu
