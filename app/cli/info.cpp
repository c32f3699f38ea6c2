#include <fmt/core.h>

#include <saccade/cuda_status.hpp>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"

namespace saccade::cli {
namespace {

int run_info() {
  const CudaStatus cuda = cuda_status();
  print_output(fmt::format("version   {}\ngpu       {}\n", SACCADE_VERSION, cuda.detail));
  return 0;
}

}  // namespace

void add_info_command(const Command& program) {
  program.subcommand("info", "Show the version, GPU, backend, interop, cameras and codecs").on_run(run_info);
}

}  // namespace saccade::cli
