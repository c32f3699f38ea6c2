#include <memory>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "core/checks.hpp"
#include "options/run_options.hpp"
#include "run/trax/server.hpp"

namespace saccade::cli {
namespace {

int run_trax(RunSpec spec) {
  check_settings(spec.settings);
  const Backend asked = std::exchange(spec.settings.backend, resolve_backend(spec.settings.backend));
  spec.fovea.mode = choose_model(spec.fovea, spec.settings.backend, {}, print_message) ? FoveaMode::on : FoveaMode::off;
  spec.warn = print_warning;
  trax::Connection client;
  announce_fallback(asked, spec.settings.backend);
  try {
    trax::serve(client, spec);
  } catch (const std::exception& error) {
    client.quit(error.what());
    throw;
  }
  return 0;
}

}  // namespace

void add_trax_command(const Command& program) {
  const auto options = std::make_shared<RunSpec>(RunSpec{.fovea = {FoveaMode::automatic}});
  const Command command =
      program.subcommand("trax", "Track for the VOT toolkit, or another client of the TraX protocol");
  add_settings_options(command, options->settings, options->fovea);
  command.examples("  saccade trax --fovea on");
  command.on_run([options] { return run_trax(*options); });
}

}  // namespace saccade::cli
