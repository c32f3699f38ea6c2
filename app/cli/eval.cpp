#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "core/checks.hpp"
#include "eval/hiding.hpp"
#include "eval/layouts.hpp"
#include "eval/mot_evaluation.hpp"
#include "eval/report.hpp"
#include "eval/result_files.hpp"
#include "eval/variants.hpp"
#include "io/output_file.hpp"
#include "io/text.hpp"
#include "options/run_options.hpp"
#include "run/detections.hpp"

namespace saccade::cli {
namespace {

constexpr int max_jobs = 1024;

/// Part `index` of `count`, from 1.
struct Shard {
  std::size_t index = 1;
  std::size_t count = 1;
};

struct EvalOptions {
  std::vector<std::filesystem::path> folders;
  std::filesystem::path out;
  eval::Contender ours{.settings = {.threads = 1, .tuning = {}}};
  FoveaOptions fovea{FoveaMode::automatic};
  bool with_csrt = false;
  bool no_prefilter = false;
  bool hiding = false;
  bool both_ways = false;
  double min_auc = 0;
  std::filesystem::path against;
  std::optional<double> max_fall;
  int jobs = 0;
  Shard shard;
  std::vector<std::string> variants;
  std::vector<std::filesystem::path> results;
  RunSpec finding;  ///< Its options for finding targets. Each clip has its own file of detections.
};

Shard parse_shard(std::string_view text) {
  const std::vector<std::string_view> fields = split(text, "/");
  const Shard shard{number<std::size_t>(fields.front()).value_or(0), number<std::size_t>(fields.back()).value_or(0)};
  if (fields.size() == 2 && shard.index >= 1 && shard.index <= shard.count) return shard;
  throw InputError(fmt::format("'{}' is not K/N with K from 1 to N", text));
}

void leave_out(std::string_view parts, EvalOptions& options) {
  Ablation& ablation = options.ours.ablation;
  for (const std::string_view part : split(parts, ",")) {
    if (part == "particles") {
      ablation.no_particles = true;
    } else if (part == "refinement") {
      ablation.no_refinement = true;
    } else if (part == "prefilter") {
      options.no_prefilter = true;
    } else if (part == "redetection") {
      ablation.no_redetection = true;
    } else {
      throw InputError(fmt::format("'{}' is not one of particles, refinement, prefilter, redetection", part));
    }
  }
}

std::vector<eval::AnnotatedClip> clips_to_run(const EvalOptions& options) {
  std::vector<eval::AnnotatedClip> all = eval::find_clips(options.folders), chosen;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (index % options.shard.count == options.shard.index - 1) chosen.push_back(std::move(all[index]));
  }
  for (const eval::AnnotatedClip& clip : chosen) {
    if (!clip.remark.empty()) print_message(fmt::format("{}: {}", clip.name, clip.remark));
  }
  return options.variants.empty() ? chosen : eval::variants_of(chosen, options.variants);
}

/// Unless `has_boxes`, the fovea has nothing to do.
eval::Plan plan_of(const EvalOptions& options, bool has_boxes = true) {
  if (options.min_auc < 0 || options.min_auc > 1) throw InputError("--min-auc is from 0 to 1");
  eval::Plan plan{.contenders = {options.ours}, .out = options.out, .jobs = options.jobs, .warn = print_warning};
  Settings& settings = plan.contenders.front().settings;
  if (options.no_prefilter) settings.tuning.prefilter = 0;
  check_settings(settings);
  settings.backend = resolve_backend(settings.backend);
  announce_fallback(options.ours.settings.backend, settings.backend);
  const FoveaNeed need{options.ours.masks.empty() ? Message() : Option{"--masks"}, true};
  if (has_boxes && choose_model(options.fovea, settings.backend, need, print_message)) {
    plan.contenders.front().fovea = {need.by.empty() ? options.fovea.mode : FoveaMode::on, options.fovea.model};
  }
  if (options.with_csrt) {
    plan.contenders.push_back({eval::Contender::Kind::csrt, {.backend = Backend::cpu, .threads = 1, .tuning = {}}});
  }
  return plan;
}

eval::Evaluation evaluate_with_progress(std::vector<eval::AnnotatedClip> clips, eval::Plan plan) {
  ProgressBar bar("frames");
  plan.progress = [&bar](std::int64_t done, std::int64_t total) { bar.update(done, total); };
  return eval::evaluate(std::move(clips), plan);
}

void write_summaries(eval::Evaluation& evaluation, const eval::Plan& plan) {
  replace_file(plan.out / eval::summary_name, eval::json_summary(evaluation));
  eval::take_stills(evaluation, plan);
  replace_file(plan.out / "report.html", eval::html_report(evaluation));
  print_message("the report is " + (plan.out / "report.html").string());
}

void print_mode(const eval::Plan& plan) {
  const eval::Contender& ours = plan.contenders.front();
  print_message("tracked " + fovea_text(ours.has_fovea(), ours.is_sparse()));
}

/// It is read first, so that a slip in the name costs no tracking.
std::optional<eval::Summary> earlier_results(const EvalOptions& options) {
  if (options.against.empty()) {
    if (options.max_fall) throw InputError("--max-fall needs --against");
    return std::nullopt;
  }
  if (options.hiding || options.shard.count > 1) throw InputError("--against does not go with --hiding or --shard");
  eval::Summary earlier = eval::load_summary(options.against);
  if (std::error_code unknown; std::filesystem::equivalent(earlier.folder, options.out, unknown))
    throw InputError("--out would replace the results that --against names; give it another folder");
  return earlier;
}

void check_in_common(const eval::Summary& earlier, const std::vector<eval::AnnotatedClip>& clips) {
  if (std::ranges::find_first_of(clips, earlier.clips, {}, &eval::AnnotatedClip::name, &eval::ClipSummary::name) !=
      clips.end())
    return;
  throw InputError(fmt::format("{} has none of these clips, or has other --variants", earlier.folder.string()));
}

void check_fall(const EvalOptions& options, const std::optional<eval::Difference>& difference) {
  if (options.against.empty()) return;
  if (!difference) throw InputError(fmt::format("no scored clip is the same in {}", options.against.string()));
  if (!options.max_fall) return;
  if (!difference->margin) throw InputError("--max-fall needs two clips at least, to tell a fall from chance");
  if (!difference->falls_by_over(*options.max_fall)) return;
  throw Error(fmt::format("{} fell by {:.4f} ± {:.4f}, which is more than --max-fall {}", difference->score_name,
                          -difference->mean.gain(), *difference->margin, *options.max_fall));
}

int run_hiding(const EvalOptions& options) {
  const Ablation& parts = options.ours.ablation;
  if (options.with_csrt || !options.variants.empty() || !options.ours.masks.empty() || options.min_auc > 0 ||
      parts.no_particles || parts.no_refinement || parts.no_redetection) {
    throw InputError("--hiding does not go with --peer, --variants, --masks, --min-auc or --without");
  }
  const std::vector<eval::AnnotatedClip> clips = clips_to_run(options);
  eval::Plan plan = plan_of(options);
  if (!plan.out.empty()) std::filesystem::create_directories(plan.out);
  std::optional<ProgressBar> bar(std::in_place, "clips");
  plan.progress = [&bar](std::int64_t done, std::int64_t total) { bar->update(done, total); };
  const std::string table = eval::evaluate_hiding(clips, plan, options.both_ways);
  bar.reset();
  print_output(table);
  print_mode(plan);
  return 0;
}

int run_crowds(const EvalOptions& options) {
  if (options.with_csrt || !options.variants.empty() || !options.ours.masks.empty() || options.min_auc > 0 ||
      options.hiding || options.both_ways || !options.against.empty() || options.max_fall || options.shard.count > 1) {
    throw InputError("HOTA does not go with --peer, --variants, --masks, --min-auc, --hiding, --against or --shard");
  }
  eval::Plan plan{.contenders = {}, .out = options.out, .jobs = options.jobs, .warn = print_warning};
  eval::MotPlan trackers{.results = options.results};
  if (options.finding.finds()) {
    RunSpec& spec = trackers.ours.emplace(options.finding);
    spec.settings = plan_of(options, false).contenders.front().settings;
    spec.ablation = options.ours.ablation;
    spec.fovea = options.fovea;
    check_finding(spec);
  }
  std::optional<ProgressBar> bar(std::in_place, "clips");
  plan.progress = [&bar](std::int64_t done, std::int64_t total) { bar->update(done, total); };
  const eval::MotEvaluation evaluation = eval::evaluate_mot(options.folders, trackers, plan);
  bar.reset();
  print_output(eval::text_table(evaluation));
  if (!plan.out.empty()) replace_file(plan.out / eval::mot_summary_name, eval::json_summary(evaluation));
  int status = 0;
  for (const auto& clip : evaluation.clips) {
    if (clip.problem.empty()) continue;
    print_message(fmt::format("{}: {}", clip.name, clip.problem));
    status = bad_input;
  }
  return status;
}

int run_eval(const EvalOptions& options) {
  if (options.folders.empty()) throw InputError("eval needs a folder of annotated clips, or demo (see --help)");
  if (options.jobs < 0 || options.jobs > max_jobs) throw InputError(fmt::format("--jobs is from 0 to {}", max_jobs));
  check_detect_options(options.finding);
  if (options.finding.finds() || !options.results.empty()) return run_crowds(options);
  const std::optional<eval::Summary> earlier = earlier_results(options);
  if (options.hiding) return run_hiding(options);
  if (options.both_ways) throw InputError("--both-ways needs --hiding");
  std::vector<eval::AnnotatedClip> clips = clips_to_run(options);
  if (earlier) check_in_common(*earlier, clips);
  const auto is_quad = [](const eval::AnnotatedClip& clip) {
    return clip.layout && clip.layout->kind == eval::TruthKind::corners;
  };
  if (!options.ours.masks.empty() && std::ranges::any_of(clips, is_quad))
    throw InputError("--masks does not go with clips of corners, since quads have no masks");
  const eval::Plan plan = plan_of(options, !std::ranges::all_of(clips, is_quad));
  if (!plan.out.empty()) eval::prepare_folders(plan.out, plan.contenders);
  eval::Evaluation evaluation = evaluate_with_progress(std::move(clips), plan);
  evaluation.variants = options.variants;
  if (earlier) evaluation.difference = eval::difference_of(summary_of(evaluation), *earlier, !options.variants.empty());

  if (!evaluation.results.empty()) print_output(eval::text_table(evaluation));
  if (evaluation.difference) print_output(eval::difference_text(*evaluation.difference));
  print_mode(plan);
  if (evaluation.reused > 0) print_message("reused " + counted(evaluation.reused, "finished result"));
  if (const std::size_t count = evaluation.unscored.size(); count > 0) {
    print_message(fmt::format("{} tracked but not scored, since the ground truth only says where to start{}",
                              count == 1 ? evaluation.unscored[0] + " is" : fmt::format("{} clips are", count),
                              plan.out.empty() ? "; --out keeps the tracks" : ""));
  }
  for (const eval::AnnotatedClip& clip : evaluation.failed)
    print_message(fmt::format("{}: {}", clip.name, clip.problem));
  if (!plan.out.empty() && options.shard.count == 1) write_summaries(evaluation, plan);
  if (!evaluation.failed.empty()) return bad_input;
  if (options.min_auc > 0 && evaluation.results.empty() && !evaluation.unscored.empty()) {
    throw InputError("--min-auc needs a clip that can be scored");
  }
  check_fall(options, evaluation.difference);
  const double auc = eval::figures_of(evaluation.results, 0).scores.auc();
  if (evaluation.results.empty() || auc >= options.min_auc) return 0;
  throw Error(fmt::format("the mean AUC, {:.4f}, is below --min-auc {}", auc, options.min_auc));
}

}  // namespace

void add_eval_command(const Command& program) {
  const auto options = std::make_shared<EvalOptions>();
  const Command command = program.subcommand("eval", "Replay annotated clips and score the tracks");
  command.repeated(
      "DIR", "", [options](const std::string& folder) { options->folders.emplace_back(folder); },
      "Folders that hold clips as OTB, LaSOT, GOT-10k, VOT, DAVIS, POT and other benchmarks lay them out, or demo");
  command.option("-o,--out", "FOLDER", options->out, "Write tracks, summary.json and report.html; resume from there");
  command.option("--masks", "FOLDER", options->ours.masks,
                 "Write each clip's masks into a folder here; it needs the fovea");
  command.choice("--peer", options->with_csrt, {{"csrt", true}}, "Run OpenCV's tracker too");
  command.flag("--hiding", options->hiding, "Count the frames on which a cover misses its target unnoticed, instead");
  command.flag("--both-ways", options->both_ways, "For that, track both ways");
  command.flag(
      "--detections", [options] { options->finding.detections = "det.txt"; },
      "Find all targets of MOT's clips by their det/det.txt or det.txt, and score HOTA and IDF1 instead");
  add_detect_options(command, options->finding);
  command.repeated(
      "--results", "FOLDER", [options](const std::string& folder) { options->results.emplace_back(folder); },
      "Score another tracker's CLIP.txt there likewise");
  command.option("--min-auc", "AUC", options->min_auc, "Fail if the mean AUC is lower");
  command.option("--against", "FOLDER", options->against, "Compare each clip with an earlier run's --out");
  command.parsed(
      "--max-fall", "AUC",
      [options](const std::string& text) {
        const double fall = options->max_fall.emplace(number<double>(text).value_or(-1));
        if (!(fall >= 0 && fall <= 1)) throw InputError(fmt::format("'{}' is not a number from 0 to 1", text));
      },
      "Fail if the mean has surely fallen by more than this, which may be 0");
  command.parsed(
      "--shard", "K/N", [options](const std::string& text) { options->shard = parse_shard(text); },
      "Run every Nth clip, from the Kth; a last run without it writes the report");
  command.option("-j,--jobs", "N", options->jobs, "Clips at once (0: one a core), each with --threads (1)");
  command.repeated(
      "--without", "PART", [options](const std::string& parts) { leave_out(parts, *options); },
      "Leave out particles, refinement, prefilter or redetection");
  command.repeated(
      "--variants", "NAME",
      [options](const std::string& names) {
        for (const std::string_view name : split(names, ",")) eval::check_variant(options->variants.emplace_back(name));
      },
      "Play each clip plain, backwards, later, at half-rate, third-rate or half-size, grey or from a sloppy box; all "
      "of these; or as in OTB's temporal or spatial test");
  add_settings_options(command, options->ours.settings, options->fovea);
  command.examples(
      "  saccade eval demo\n"
      "  saccade eval OTB100 --peer csrt --out results\n"
      "  saccade eval OTB100 --motion 2 --out faster --against results --max-fall 0\n"
      "  saccade eval MOT17/train --detections --results bytetrack\n"
      "  parallel saccade eval LaSOT --out results --jobs 1 --shard {}/8 ::: $(seq 8)");
  command.on_run([options] { return run_eval(*options); });
}

}  // namespace saccade::cli
