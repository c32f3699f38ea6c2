#pragma once

#include "formats/track_writer.hpp"

namespace saccade {

[[nodiscard]] std::unique_ptr<TrackWriter> open_cvat_writer(const TrackFileOptions& options);

}  // namespace saccade
