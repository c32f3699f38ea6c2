#pragma once

#include "run/run_spec.hpp"

namespace saccade::cli {

/// Throws InputError, naming the right option, if the extension after --out, --record or --save promises another kind
/// of file than that option writes.
void check_output_names(const RunSpec& options);

}  // namespace saccade::cli
