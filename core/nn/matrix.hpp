#pragma once

#include <cstddef>
#include <vector>

// Arithmetic on the host, by which published weights are rearranged and folded into each other once.
namespace saccade::nn {

struct Matrix {
  int rows = 0;
  int columns = 0;
  std::vector<float> values;

  Matrix() = default;
  /// Makes a matrix of zeros.
  Matrix(int height, int width) : rows(height), columns(width), values(static_cast<std::size_t>(height) * width) {}

  /// With value_at(row, column) in each place.
  template <class ValueAt>
  Matrix(int height, int width, const ValueAt& value_at) : Matrix(height, width) {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) (*this)(row, column) = value_at(row, column);
    }
  }

  float& operator()(int row, int column) { return values[static_cast<std::size_t>(row) * columns + column]; }
  float operator()(int row, int column) const { return values[static_cast<std::size_t>(row) * columns + column]; }
};

/// Takes a row x to weight x + bias. The weight has a row for each output, and the bias is one row.
struct Affine {
  Matrix weight;
  Matrix bias{};
};

[[nodiscard]] Matrix multiplied(const Matrix& left, const Matrix& right);
[[nodiscard]] Matrix transposed(const Matrix& matrix);

/// The rows of all the parts, which have the same width.
[[nodiscard]] Matrix stacked(const std::vector<Matrix>& parts);

/// Applies `layer` to each row.
[[nodiscard]] Matrix applied(const Affine& layer, const Matrix& rows);

/// One layer that does what `first` and then `second` do.
[[nodiscard]] Affine composed(const Affine& first, const Affine& second);

/// What `layer` does after a norm with this gain and bias, but for the norm's division: it takes a row's mean away, and
/// the product is to be divided by the row's deviation before the bias is added.
[[nodiscard]] Affine after_norm(const Affine& norm, Affine layer);

/// One layer with the outputs of all the parts, which read the same input.
[[nodiscard]] Affine side_by_side(const std::vector<Affine>& parts);

/// One layer in which each part reads its own stretch of the input, and fills the start of `outputs` of its own.
[[nodiscard]] Affine block_diagonal(const std::vector<Affine>& parts, int outputs);

/// A convolution as a GEMM on what Im2col makes of `channels`, which may be more than it has.
[[nodiscard]] Affine as_gemm(const Affine& convolution, int kernel, int channels);

}  // namespace saccade::nn
