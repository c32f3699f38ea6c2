#pragma once

#include "engine/batch/batch.hpp"
#include "engine/model/location.hpp"

namespace saccade::python {

/// A row of the CSV, without its name. saccade/_clips.py has the same layout as a NumPy type.
struct Row {
  std::int64_t frame;
  double time_s;
  std::int64_t id;
  double x, y, w, h, confidence;
  std::int64_t state;
};

struct ClipRequest {
  std::string source;
  std::vector<TargetRequest> targets;
  Position start;
  std::optional<Position> end;
  Settings settings;
  FoveaOptions fovea;
};

/// The rows of `saccade track`, rounded as it writes them.
[[nodiscard]] std::vector<Row> track_clip(const ClipRequest& request, const KeepGoing& keep_going, const Warn& warn);

}  // namespace saccade::python
