#pragma once

#include <span>

#include "core/maths/vectors.hpp"
#include "core/nn/weights.hpp"
#include "core/segmentation/sam2/shapes.hpp"

// The tables by which the network knows where and when things are. Each has a row for each token.
namespace saccade::sam2 {

/// Hiera's learned encoding of the patches of a picture, `side` of them across.
[[nodiscard]] Matrix patch_places(Weights& weights, int side);

/// Sines and cosines of the row and then of the column.
[[nodiscard]] Matrix sine_places(int side, int channels);

/// The cosines and sines for Rope, on a crop's tokens.
[[nodiscard]] Matrix rotary_turns(CropShape shape);

/// For Recollect.
[[nodiscard]] Matrix memory_places(Weights& weights, CropShape shape);
[[nodiscard]] Matrix pointer_ages(Weights& weights, int count);

/// The decoder's random Fourier features of places that run from 0 to 1 across the picture.
[[nodiscard]] Matrix fourier_places(const Matrix& frequencies, std::span<const tracking::Vec2> places);
[[nodiscard]] Matrix fourier_grid(const Matrix& frequencies, int side);

}  // namespace saccade::sam2
