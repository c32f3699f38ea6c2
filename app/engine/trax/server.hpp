#pragma once

#include "engine/driver.hpp"
#include "engine/trax/connection.hpp"

namespace saccade::trax {

/// Tracks what the client asks for, until it says goodbye. A target that came as a mask is answered with masks where
/// the fovea outlines it, and with an empty one while it is lost; all else gets boxes. The backend is `cuda` or `cpu`.
void serve(Connection& client, const Settings& settings, const std::optional<fovea::Model>& model, const Warn& warn);

}  // namespace saccade::trax
