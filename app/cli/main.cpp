#include <dlfcn.h>

#include "cli/commands.hpp"
#include "fovea/tracker_pair.hpp"

namespace {

/// OpenCV links the system's BLAS. If that is OpenBLAS, loading it starts a thread for each core, and each spins for a
/// tenth of a second, although nothing here uses them. They start again on demand, as they do after a fork.
void stop_idle_blas_threads() {
  if (void* stop = dlsym(RTLD_DEFAULT, "blas_thread_shutdown_")) reinterpret_cast<int (*)()>(stop)();
}

}  // namespace

int main(int argc, char** argv) {
  using namespace saccade::cli;
  stop_idle_blas_threads();
  saccade::fovea::allow_graph_capture(true);
  return run_command_line(argc, argv, add_commands);
}
