#pragma once

#include <saccade/detection.hpp>
#include <vector>

#include "core/image/pyramid.hpp"
#include "core/nn/elementwise.hpp"

// The scales at which YuNet looks, and how its results become faces.
namespace saccade::yunet {

/// The levels of the pyramid to look at, from the finest. Level -1 is the frame at twice its size.
[[nodiscard]] std::vector<int> levels_for(const tracking::Pyramid& frame);

/// The channels of a cell.
enum Result : std::uint8_t { face_logit, object_logit, right, down, log_width, log_height };

/// One of the network's three grids of results, on the host.
struct Grid {
  nn::Tensor cells;
  int width;      ///< In cells.
  int cell_side;  ///< In pixels of the level.
  int level;
};

/// The best box of each face, in the frame's pixels, with the surest first.
[[nodiscard]] std::vector<Detection> faces_in(const std::vector<Grid>& grids);

}  // namespace saccade::yunet
