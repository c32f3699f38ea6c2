#pragma once

#include "engine/batch/clip.hpp"
#include "formats/measure_arguments.hpp"
#include "formats/project/document.hpp"
#include "media/source.hpp"

namespace saccade::project {

/// What the options of measuring refer to: the targets of the document, or else `targets`. It uses
/// the source for as long as it lasts.
[[nodiscard]] MeasureScope measure_scope(const Document& document, Source& source,
                                         std::span<const TargetRequest> targets = {});

/// The measuring that `change`, which may be empty, makes for one pass over a clip. Throws InputError.
[[nodiscard]] Measuring measuring_for(Clip& clip, std::span<const TargetRequest> targets, const MeasureChange& change);

}  // namespace saccade::project
