#include "jobs.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "engine/jobs/job_list.hpp"
#include "engine/jobs/resume.hpp"
#include "engine/jobs/runner.hpp"
#include "long_call.hpp"
#include "options/batch_options.hpp"

namespace saccade::python {
namespace {

/// A job travels to its worker as these. Its source and stem are bytes, since a file's name need not be UTF-8.
using TargetFields = std::tuple<std::string, std::array<float, 4>, bool, std::int64_t, double, bool>;
using JobFields = std::tuple<nb::bytes, nb::bytes, std::vector<TargetFields>>;

JobFields fields_of(const jobs::Job& job) {
  std::vector<TargetFields> targets;
  targets.reserve(job.targets.size());
  for (const auto& [name, box, has_start, start, prompt] : job.targets) {
    targets.emplace_back(name, std::array{box.x, box.y, box.width, box.height}, has_start, start.frame, start.time_s,
                         start.is_time);
  }
  return {nb::bytes(job.source.c_str()), nb::bytes(job.stem.c_str()), targets};
}

void restore_job(jobs::Job& self, const JobFields& fields) {
  auto* job = new (&self) jobs::Job{std::get<0>(fields).c_str(), std::get<1>(fields).c_str(), {}};
  for (const auto& [name, box, has_start, frame, time_s, is_time] : std::get<2>(fields))
    job->targets.push_back({name, {box[0], box[1], box[2], box[3]}, has_start, {frame, time_s, is_time}});
}

void make_options(jobs::Options* place, const std::vector<nb::bytes>& flags) {
  std::vector<std::string> arguments;
  arguments.reserve(flags.size());
  for (const nb::bytes& flag : flags) arguments.emplace_back(flag.c_str(), flag.size());
  cli::BatchOptions options;
  const cli::Request request = cli::parse_command_line(arguments, [&](const cli::Command& command) {
    options.add_to(command);
    command.on_run([] { return 0; });
  });
  if (std::holds_alternative<std::string>(request)) throw InputError("--help and --version are for the program");
  new (place) jobs::Options(options.for_jobs());
}

/// Whether it failed, its frames and its notes.
nb::tuple summary_of(const jobs::Outcome& outcome) {
  return nb::make_tuple(outcome.state == jobs::Outcome::State::failed, outcome.frames, decoded(outcome.notes));
}

/// Returns the jobs and the warnings.
nb::tuple prepare(const std::filesystem::path& list, const jobs::Options& options) {
  std::vector<jobs::Job> all;
  const nb::list warnings = long_call([&](const KeepGoing& /*keep_going*/, const Warn& warn) {
    all = jobs::read_jobs(list, warn);
    jobs::check_look(all, options);
    jobs::prepare_outputs(all, options, list);
  });
  return nb::make_tuple(std::move(all), warnings);
}

nb::object earlier_summary(const jobs::Job& job, const jobs::Options& options) {
  const std::optional<jobs::Outcome> outcome = jobs::done_earlier(job, options);
  return outcome ? nb::object(summary_of(*outcome)) : nb::none();
}

/// Returns the runner and the warnings.
nb::tuple open_runner(const jobs::Options& options) {
  std::optional<jobs::Runner> runner;
  const nb::list warnings =
      long_call([&](const KeepGoing& /*keep_going*/, const Warn& warn) { runner.emplace(options, warn); });
  return nb::make_tuple(std::move(*runner), warnings);
}

nb::tuple run_job(const jobs::Runner& runner, const jobs::Job& job, int threads) {
  jobs::Outcome outcome;
  long_call([&](const KeepGoing& keep_going, const Warn& /*warn*/) {
    outcome = runner.run(job, [&](std::int64_t /*done*/, std::int64_t /*total*/) { return keep_going(); }, threads);
  });
  return summary_of(outcome);
}

}  // namespace

void bind_jobs(nb::module_& module) {
  nb::class_<jobs::Job>(module, "Job")
      .def_prop_ro("names", [](const jobs::Job& job) { return decoded({without_password(job.source), job.stem}); })
      .def("__getstate__", fields_of)
      .def("__setstate__", restore_job);
  nb::class_<jobs::Options>(module, "JobOptions").def("__init__", make_options);
  nb::class_<jobs::Runner>(module, "Runner").def("run", run_job);
  module.def("prepare_jobs", prepare);
  module.def("done_earlier", earlier_summary);
  module.def("open_runner", open_runner);
}

}  // namespace saccade::python
