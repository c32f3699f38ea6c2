#pragma once

#include "eval/clips.hpp"

namespace saccade::eval {

/// A copy of `whole` for each label in a folder of PNG masks, which are named as its images are. The ground truth is
/// the masks' boxes. If only the frames on which targets start have masks, the clips are not scored. Throws InputError.
[[nodiscard]] std::vector<AnnotatedClip> clips_of_labels(const std::filesystem::path& masks,
                                                         const AnnotatedClip& whole);

}  // namespace saccade::eval
