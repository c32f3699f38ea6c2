#include "jobs.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "flags.hpp"
#include "long_call.hpp"
#include "options/batch_options.hpp"
#include "run/batch/job_list.hpp"
#include "run/batch/resume.hpp"
#include "run/batch/runner.hpp"

namespace saccade::python {
namespace {

/// A job travels to its worker as these. Its source and stem are bytes, since a file's name need not be UTF-8. A target
/// has the numbers of its geometry, and whether they are those of a point to click on.
using TargetFields = std::tuple<std::string, std::vector<float>, bool, bool, std::int64_t, double, bool>;
using JobFields = std::tuple<nb::bytes, nb::bytes, std::vector<TargetFields>, std::vector<std::string>>;

JobFields fields_of(const batch::Job& job) {
  std::vector<TargetFields> targets;
  targets.reserve(job.targets.size());
  for (const auto& [name, geometry, has_start, start, prompt, mask] : job.targets) {
    const std::vector<float> place =
        prompt ? std::vector{prompt->clicks.front().x, prompt->clicks.front().y} : geometry.numbers();
    targets.emplace_back(name, place, prompt.has_value(), has_start, start.frame, start.time_s, start.is_time);
  }
  return {nb::bytes(job.source.c_str()), nb::bytes(job.stem.c_str()), targets, *job.classes};
}

void restore_job(batch::Job& self, const JobFields& fields) {
  auto* job = new (&self) batch::Job{std::get<0>(fields).c_str(),
                                     std::get<1>(fields).c_str(),
                                     {},
                                     std::make_shared<std::vector<std::string>>(std::get<3>(fields))};
  for (const auto& [name, place, is_click, has_start, frame, time_s, is_time] : std::get<2>(fields)) {
    TargetRequest target{name, {}, has_start, {frame, time_s, is_time}};
    if (is_click) {
      target.prompt = Prompt{{{place[0], place[1]}}};
    } else {
      target.geometry = Geometry::of_numbers(place);
    }
    job->targets.push_back(std::move(target));
  }
}

void make_options(batch::Options* place, const std::vector<nb::bytes>& flags) {
  const auto declare = [](const cli::Command& command, cli::BatchOptions& options) { options.add_to(command); };
  (new (place) batch::Options(parse_flags<cli::BatchOptions>(flags, declare).for_jobs()))->spelling = spelled;
}

/// Whether it failed, its frames and its notes.
nb::tuple summary_of(const batch::Outcome& outcome) {
  return nb::make_tuple(outcome.state == batch::Outcome::State::failed, outcome.frames, decoded(outcome.notes));
}

/// Returns the jobs and the warnings.
nb::tuple prepare(const std::filesystem::path& list, const batch::Options& options) {
  std::vector<batch::Job> all;
  const nb::list warnings = long_call([&](const KeepGoing& /*keep_going*/, const Warn& warn) {
    all = batch::read_jobs(list, options.folder, warn, options.shared.finds());
    batch::check_styling(all, options);
    batch::prepare_outputs(all, options, list);
  });
  return nb::make_tuple(std::move(all), warnings);
}

nb::object earlier_summary(const batch::Job& job, const batch::Options& options) {
  const std::optional<batch::Outcome> outcome = batch::done_earlier(job, options);
  return outcome ? nb::object(summary_of(*outcome)) : nb::none();
}

/// Returns the runner and the warnings.
nb::tuple open_runner(const batch::Options& options) {
  std::optional<batch::Runner> runner;
  const nb::list warnings =
      long_call([&](const KeepGoing& /*keep_going*/, const Warn& warn) { runner.emplace(options, warn); });
  return nb::make_tuple(std::move(*runner), warnings);
}

nb::tuple run_job(const batch::Runner& runner, const batch::Job& job, int threads) {
  batch::Outcome outcome;
  long_call([&](const KeepGoing& keep_going, const Warn& /*warn*/) {
    outcome = runner.run(job, [&](std::int64_t /*done*/, std::int64_t /*total*/) { return keep_going(); }, threads);
  });
  return summary_of(outcome);
}

}  // namespace

void bind_jobs(nb::module_& module) {
  nb::class_<batch::Job>(module, "Job")
      .def_prop_ro("names",
                   [](const batch::Job& job) { return decoded(std::vector{without_password(job.source), job.stem}); })
      .def("__getstate__", fields_of)
      .def("__setstate__", restore_job);
  nb::class_<batch::Options>(module, "JobOptions").def("__init__", make_options);
  nb::class_<batch::Runner>(module, "Runner").def("run", run_job);
  module.def("prepare_jobs", prepare);
  module.def("done_earlier", earlier_summary);
  module.def("open_runner", open_runner);
}

}  // namespace saccade::python
