#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "options/run_options.hpp"
#include "run/download/download.hpp"

namespace saccade::cli {
namespace {

struct FetchArguments {
  std::vector<const PublishedModel*> models;
  ModelLocation location;
};

void fetch_and_tell(const PublishedModel& model, const ModelLocation& location, const StopSignals& stop) {
  std::optional<ProgressBar> bar(std::in_place, "MB");
  const auto progress = [&](std::int64_t done, std::int64_t total) {
    constexpr std::int64_t megabyte = 1'000'000;
    bar->update(done / megabyte, total / megabyte);
    return !stop.requested();
  };
  const bool fetched = fetch_model(model, location, progress, print_message);
  bar.reset();
  print_message(fmt::format("{} is {} in {} ({})", model.role, fetched ? "now" : "already",
                            location.folder(model).string(), model.credit));
}

int run_fetch(const FetchArguments& arguments) {
  const StopSignals stop;
  for (const PublishedModel* model : arguments.models) fetch_and_tell(*model, arguments.location, stop);
  if (!arguments.models.empty()) return 0;
  fetch_and_tell(fovea_model, arguments.location, stop);
  try {
    fetch_and_tell(faces_model, arguments.location, stop);
  } catch (const Error& fault) {
    if (stop.requested()) throw;
    print_message(fmt::format("going on without {}: {}", faces_model.role, fault.what()));
  }
  return 0;
}

}  // namespace

void add_model_command(const Command& program) {
  const auto arguments = std::make_shared<FetchArguments>();
  const Command command = program.subcommand("model", "Get the models");
  command.on_run([]() -> int { throw InputError("model needs an action: 'saccade model fetch' downloads it"); });
  const Command fetch = command.subcommand("fetch", "Get them from the Hugging Face Hub, its cache or $HF_ENDPOINT");
  std::vector<std::string> choices;
  choices.reserve(published_models.size());
  for (const PublishedModel* model : published_models)
    choices.push_back(fmt::format("{} ({})", model->name, model->size_text()));
  fetch.repeated(
      "models", "NAME", [arguments](const std::string& name) { arguments->models.push_back(&model_called(name)); },
      fmt::format("Any of {}; without one, the first two", fmt::join(choices, ", ")));
  add_model_option(fetch, arguments->location);
  fetch.on_run([arguments] { return run_fetch(*arguments); });
}

}  // namespace saccade::cli
