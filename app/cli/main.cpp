#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace saccade::cli;
  return run_command_line(argc, argv, [](const Command& program) {
    add_track_command(program);
    add_eval_command(program);
    add_bench_command(program);
    add_info_command(program);
#ifdef SACCADE_HAS_WINDOW
    add_window_command(program);
#endif
  });
}
