#pragma once

#include <variant>

#include "core/nn/elementwise.hpp"
#include "core/nn/elementwise_kernel.hpp"

// All that a backend must be able to do. Those of this file are written for each backend, and the rest once.
namespace saccade::nn {

enum class Activation : std::uint8_t { none, relu, gelu };

/// out = activation(weight in + bias + residual), for each row. The weight has a row for each output.
struct Gemm {
  Tensor in;
  Tensor weight;
  Tensor bias;
  Tensor residual;  ///< Optional.
  Tensor out;
  Activation activation = Activation::none;
  const void* quantised = nullptr;  ///< Optional: what Device::quantise() has made of the weight.
  /// If above 0, each row's product is divided by the deviation of its input, as by a Norm with this epsilon. Only for
  /// a device that folds norms, and not with a residual.
  float norm_epsilon = 0;
};

/// A Gemm whose input is what an Im2col makes. A backend need not write that out, so nothing else may read it.
struct Convolution {
  Im2col patches;
  Gemm product;
};

/// Brings each row to mean 0 and variance 1, and then applies a gain and a bias to each channel.
struct Norm {
  Tensor in;
  Tensor gain;
  Tensor bias;
  Tensor out;
  float epsilon = 0;
  bool then_gelu = false;
};

/// The rows of a tensor that make up a rectangle of a picture.
struct RowSet {
  int first;
  int count;
  int width;
  int pitch;

  [[nodiscard]] SACCADE_HD int row(int index) const {
    return width == pitch ? first + index : first + index / width * pitch + index % width;
  }
};

/// Scaled dot-product attention within groups: each picture of the batch, or each window of each picture. A window
/// that reaches past the picture is filled with keys and values of zero.
struct Attention {
  Tensor queries{};
  Tensor keys{};
  Tensor values{};
  Tensor out{};
  int batch = 1;
  int heads = 1;
  int window = 0;      ///< Its side among the keys; 0 for none. The rest of this paragraph is for windows alone.
  int key_side = 0;    ///< The side of a picture of keys.
  int query_side = 0;  ///< The same, or half.

  Tensor residual{};  ///< Optional: added to the result.

  [[nodiscard]] SACCADE_HD int key_channels() const { return keys.columns / heads; }
  [[nodiscard]] SACCADE_HD int value_channels() const { return values.columns / heads; }
  [[nodiscard]] SACCADE_HD int windows_across() const { return window == 0 ? 1 : (key_side + window - 1) / window; }
  [[nodiscard]] SACCADE_HD int groups() const { return batch * windows_across() * windows_across(); }

  /// The first group is as large as any.
  [[nodiscard]] SACCADE_HD RowSet queries_of(int group) const { return rows_of(group, queries, query_side); }
  [[nodiscard]] SACCADE_HD RowSet keys_of(int group) const { return rows_of(group, keys, key_side); }
  [[nodiscard]] SACCADE_HD int zero_keys(const RowSet& real) const {
    return window == 0 ? 0 : window * window - real.count;
  }

 private:
  [[nodiscard]] SACCADE_HD RowSet rows_of(int group, const Tensor& tensor, int side) const {
    if (window == 0) return {group * (tensor.rows / batch), tensor.rows / batch, 1, 1};
    const int extent = side == key_side ? window : window / 2;
    const Place place = Place::of(group, windows_across());
    const Place corner{place.picture, place.x * extent, place.y * extent};
    const int width = lesser(extent, side - corner.x);
    return {corner.row(side), width * lesser(extent, side - corner.y), width, side};
  }
};

/// Rope stands apart from the other elementwise operations, since a backend may fuse it into the GEMM before it.
using Operation = std::variant<Gemm, Convolution, Norm, Attention, Rope, ElementwiseKernel>;

}  // namespace saccade::nn
