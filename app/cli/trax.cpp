#include <memory>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "engine/trax/server.hpp"
#include "options/job_options.hpp"

namespace saccade::cli {
namespace {

struct TraxOptions {
  Settings settings;
  FoveaOptions fovea{FoveaMode::automatic};
};

int run_trax(const TraxOptions& options) {
  Settings settings = options.settings;
  settings.backend = Driver(settings).backend();
  const std::optional<fovea::Model> model = choose_model(options.fovea, settings.backend, {}, print_message);
  trax::Connection client;
  announce_fallback(options.settings.backend, settings.backend);
  try {
    trax::serve(client, settings, model, print_warning);
  } catch (const std::exception& error) {
    client.quit(error.what());
    throw;
  }
  return 0;
}

}  // namespace

void add_trax_command(const Command& program) {
  const auto options = std::make_shared<TraxOptions>();
  const Command command =
      program.subcommand("trax", "Track for the VOT toolkit, or another client of the TraX protocol");
  add_settings_options(command, options->settings, options->fovea);
  command.examples("  saccade trax --fovea on");
  command.on_run([options] { return run_trax(*options); });
}

}  // namespace saccade::cli
