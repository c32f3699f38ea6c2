#pragma once

#include "eval/annotations.hpp"

// Which frames the lines of ground truth describe, in the benchmarks that do not have one for each. Each throws
// InputError if that cannot be told.
namespace saccade::eval {

/// A few clips of OTB and LaSOT have more images than lines.
void align_known_excerpt(const Annotation& annotation, AnnotatedClip& clip);

/// TColor-128 gives the numbers of the first and last image in NAME_frames.txt.
void align_listed_range(const Annotation& annotation, AnnotatedClip& clip);

/// UAV123 cuts long clips into parts, NAME_1 and so on, which share the images of NAME.
void align_uav123_part(const Annotation& annotation, AnnotatedClip& clip);

/// NfS has the lines of 240 frames a second for its clips at 30 too, and may be one line out.
void align_nfs(const Annotation& annotation, AnnotatedClip& clip);

}  // namespace saccade::eval
