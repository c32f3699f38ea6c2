#pragma once

#include "formats/project/json_fields.hpp"
#include "formats/project/project.hpp"

// The fields of the `measure` command and of the document's own "measuring", and the rows of "camera".
namespace saccade::project {

void measuring_fields(FieldWriter& writer, const Measuring& measuring);

/// The lists and objects among them, which read_json must be told of.
inline constexpr auto measuring_containers =
    std::to_array<const char*>({"scale", "ruler", "ruler/ends", "plane", "plane/corners", "origin", "origin/at", "lens",
                                "lens/focal_length", "lens/centre", "lens/distortion", "between", "between/targets",
                                "fits", "plot", "plot/shown", "plot/left_out", "draw"});

/// Throws InputError.
[[nodiscard]] Measuring read_measuring(const FieldReader& reader);

[[nodiscard]] std::string camera_text(int frame, const CameraFrame& camera);

/// Throws InputError, also if the frame comes before `first_frame`.
[[nodiscard]] std::pair<int, CameraFrame> read_camera_row(const Json& list, int first_frame);

}  // namespace saccade::project
