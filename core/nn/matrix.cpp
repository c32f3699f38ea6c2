#include "core/nn/matrix.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

namespace saccade::nn {

Matrix multiplied(const Matrix& left, const Matrix& right) {
  Matrix result(left.rows, right.columns);
  for (int row = 0; row < left.rows; ++row) {
    for (int inner = 0; inner < left.columns; ++inner) {
      const float factor = left(row, inner);
      for (int column = 0; column < right.columns; ++column) result(row, column) += factor * right(inner, column);
    }
  }
  return result;
}

Matrix transposed(const Matrix& matrix) {
  return {matrix.columns, matrix.rows, [&](int across, int down) { return matrix(down, across); }};
}

Matrix stacked(const std::vector<Matrix>& parts) {
  Matrix result(0, parts.front().columns);
  for (const Matrix& part : parts) {
    result.rows += part.rows;
    result.values.insert(result.values.end(), part.values.begin(), part.values.end());
  }
  return result;
}

Matrix applied(const Affine& layer, const Matrix& rows) {
  const Matrix products = multiplied(rows, transposed(layer.weight));
  return {products.rows, products.columns,
          [&](int row, int column) { return products(row, column) + layer.bias(0, column); }};
}

Affine composed(const Affine& first, const Affine& second) {
  return {multiplied(second.weight, first.weight), applied(second, first.bias)};
}

Affine after_norm(const Affine& norm, Affine layer) {
  for (int output = 0; output < layer.weight.rows; ++output) {
    const std::span row(&layer.weight(output, 0), layer.weight.columns);
    layer.bias(0, output) += std::transform_reduce(row.begin(), row.end(), norm.bias.values.begin(), 0.0F);
    std::ranges::transform(row, norm.weight.values, row.begin(), std::multiplies());
    const float mean = std::reduce(row.begin(), row.end()) / static_cast<float>(row.size());
    for (float& weight : row) weight -= mean;
  }
  return layer;
}

Affine side_by_side(const std::vector<Affine>& parts) {
  std::vector<Matrix> weights;
  Matrix bias(1, 0);
  for (const Affine& part : parts) {
    weights.push_back(part.weight);
    bias.columns += part.bias.columns;
    bias.values.insert(bias.values.end(), part.bias.values.begin(), part.bias.values.end());
  }
  return {stacked(weights), bias};
}

Affine block_diagonal(const std::vector<Affine>& parts, int outputs) {
  const int count = static_cast<int>(parts.size());
  const int inputs = parts.front().weight.columns;
  Affine result{{count * outputs, count * inputs}, {1, count * outputs}};
  for (int index = 0; index < count; ++index) {
    const Affine& part = parts[index];
    for (int row = 0; row < part.weight.rows; ++row) {
      std::copy_n(part.weight.values.begin() + row * inputs, inputs,
                  &result.weight(index * outputs + row, index * inputs));
      result.bias(0, index * outputs + row) = part.bias(0, row);
    }
  }
  return result;
}

Affine as_gemm(const Affine& convolution, int kernel, int channels) {
  const int taps = kernel * kernel;
  const int published = convolution.weight.columns / taps;
  Affine result{{convolution.weight.rows, taps * channels}, convolution.bias};
  for (int output = 0; output < result.weight.rows; ++output) {
    for (int tap = 0; tap < taps; ++tap) {
      for (int channel = 0; channel < published; ++channel)
        result.weight(output, tap * channels + channel) = convolution.weight(output, channel * taps + tap);
    }
  }
  return result;
}

}  // namespace saccade::nn
