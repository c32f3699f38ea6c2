#pragma once

#include "cli/command.hpp"

// Each is defined in the file named after its command, and called from main.
namespace saccade::cli {

void add_bench_command(const Command& program);
void add_track_command(const Command& program);
void add_eval_command(const Command& program);
void add_info_command(const Command& program);
void add_window_command(const Command& program);

}  // namespace saccade::cli
