#include <dlfcn.h>

#include <algorithm>
#include <csignal>
#include <saccade/errors.hpp>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"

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
  // A closed pipe and a limit on file size become failed writes, so that the other outputs are still completed.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const Request request = parse_command_line({argv + std::min(argc, 1), argv + argc}, add_commands);
    if (const auto* action = std::get_if<Command::Action>(&request)) return (*action)();
    print_output(std::get<std::string>(request));
    return 0;
  } catch (const saccade::InputError& error) {
    print_message(error.what());
    return bad_input;
  } catch (const std::bad_alloc&) {
    print_message("out of memory");
  } catch (const std::exception& error) {
    print_message(error.what());
  }
  return failure;
}
