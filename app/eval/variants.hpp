#pragma once

#include <string_view>

#include "eval/clips.hpp"

// Further runs that one annotated clip gives, which show how robust a tracker is.
namespace saccade::eval {

/// Throws InputError unless `name` is a variant's, or "all".
void check_variant(std::string_view name);

/// Each clip in each of the named variants, which are added to its name. A clip with a problem stays as it is.
[[nodiscard]] std::vector<AnnotatedClip> variants_of(std::span<const AnnotatedClip> clips,
                                                     std::span<const std::string> names);

}  // namespace saccade::eval
