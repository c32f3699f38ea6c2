#pragma once

#include "engine/workbench/snapshot.hpp"
#include "gui/geometry.hpp"

namespace saccade::gui {

/// What our shaders draw, under the interface, and where.
struct Scene {
  std::shared_ptr<const workbench::Snapshot> snapshot;  ///< Null if there is no picture to draw.
  Rect viewport;
  Rect picture;
  std::optional<Rect> ssd;
  std::vector<Rect> templates;  ///< One for each view of the bank, from the first on.
};

}  // namespace saccade::gui
