#pragma once

#include "options/command.hpp"

namespace saccade::cli {

/// Exit statuses.
inline constexpr int failure = 1;
inline constexpr int bad_input = 2;

/// Each is defined in the file named after its command.
using AddCommand = void(const Command& program);
AddCommand add_track_command, add_batch_command, add_eval_command, add_trax_command, add_bench_command,
    add_model_command, add_info_command, add_window_command;

/// In the order of the help.
inline void add_commands(const Command& program) {
  add_track_command(program);
  add_batch_command(program);
  add_eval_command(program);
  add_trax_command(program);
  add_bench_command(program);
  add_model_command(program);
  add_info_command(program);
#ifdef SACCADE_HAS_WINDOW
  add_window_command(program);
#endif
}

}  // namespace saccade::cli
