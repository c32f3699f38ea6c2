#include "bench/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <opencv2/core/utility.hpp>
#include <saccade/cuda_status.hpp>

#include "io/text.hpp"

namespace saccade::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr int name_width = 38;

std::string cpu_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return std::string(trimmed(line.substr(line.find(':') + 1)));
  }
  return "unknown";
}

const char* status_name(Outcome::Status status) {
  if (status == Outcome::Status::measured) return "measured";
  return status == Outcome::Status::skipped ? "skipped" : "failed";
}

std::string row_name(const Outcome& outcome, const BenchRow& row) {
  return row.part.empty() ? outcome.name : outcome.name + "/" + row.part;
}

double ratio(const BenchRow& row, const Peer& peer) { return peer.figure.median / row.figure.median; }

/// At least three significant digits, and never an exponent.
std::string rounded(double value) {
  const int decimals = value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value))) : 0;
  return fmt::format("{:.{}f}", value, std::clamp(decimals, 0, 4));
}

std::string figure_cells(const Figure& figure) {
  return fmt::format("{:>8} {:>8}", rounded(figure.median), figure.p99 ? rounded(*figure.p99) : "-");
}

std::string row_lines(const std::string& name, const BenchRow& row) {
  std::string start = fmt::format("{:{}} {} {}", name, name_width, figure_cells(row.figure), row.unit);
  std::string text = row.peers.empty() ? start + "\n" : "";
  for (const Peer& peer : row.peers) {
    text += fmt::format("{}  {:>7}x {}  {}\n", start, rounded(ratio(row, peer)), figure_cells(peer.figure), peer.name);
    start.assign(start.size(), ' ');
  }
  if (const auto& growth = row.growth) {
    text += fmt::format("    {} times the work of {} ({} {}) takes {} times as long\n", growth->work, growth->name,
                        rounded(growth->figure.median), row.unit, rounded(row.figure.median / growth->figure.median));
  }
  return row.note.empty() ? text : fmt::format("{}    {}\n", text, row.note);
}

Json named_figure(const std::string& name, const Figure& figure) {
  return {{"name", name}, {"median", figure.median}, {"p99", figure.p99 ? Json(*figure.p99) : Json()}};
}

Json row_json(const Outcome& outcome, const BenchRow& row) {
  Json json = named_figure(row_name(outcome, row), row.figure);
  json.update(
      {{"unit", row.unit}, {"status", status_name(outcome.status)}, {"note", row.note}, {"peers", Json::array()}});
  for (const Peer& peer : row.peers) {
    json["peers"].emplace_back(named_figure(peer.name, peer.figure))["ratio"] = ratio(row, peer);
  }
  if (row.growth) (json["growth"] = named_figure(row.growth->name, row.growth->figure))["work"] = row.growth->work;
  return json;
}

}  // namespace

Outcome run_benchmark(const Benchmark& benchmark) {
  try {
    return {.name = benchmark.name, .rows = benchmark.run()};
  } catch (const Unavailable& lack) {
    return {.name = benchmark.name, .status = Outcome::Status::skipped, .reason = lack.what()};
  } catch (const std::exception& error) {
    return {.name = benchmark.name, .status = Outcome::Status::failed, .reason = std::string(trimmed(error.what()))};
  }
}

Machine this_machine() {
  const CudaStatus cuda = cuda_status();
  return {cpu_name(), cv::getNumberOfCPUs(), cuda.available ? cuda.detail : ""};
}

std::string table_heading(const Machine& machine) {
  return fmt::format("CPU: {}, {} threads. GPU: {}.\nThe ratio is the peer's median over Saccade's.\n\n", machine.cpu,
                     machine.threads, machine.gpu.empty() ? "none" : machine.gpu) +
         fmt::format("{:{}} {:>8} {:>8} {:>12} {:>8} {:>8}  {}\n", "row", name_width, "median", "p99", "ratio",
                     "median", "p99", "peer or floor");
}

std::string table_lines(const Outcome& outcome) {
  if (outcome.status != Outcome::Status::measured) {
    return fmt::format("{:{}} {}: {}\n", outcome.name, name_width, status_name(outcome.status), outcome.reason);
  }
  std::string text;
  for (const BenchRow& row : outcome.rows) text += row_lines(row_name(outcome, row), row);
  return text;
}

std::string json_report(const Machine& machine, std::span<const Outcome> outcomes) {
  Json rows = Json::array();
  for (const Outcome& outcome : outcomes) {
    if (outcome.status != Outcome::Status::measured) {
      rows.push_back({{"name", outcome.name}, {"status", status_name(outcome.status)}, {"note", outcome.reason}});
    }
    for (const BenchRow& row : outcome.rows) rows.push_back(row_json(outcome, row));
  }
  const Json report{{"cpu", machine.cpu},
                    {"threads", machine.threads},
                    {"gpu", machine.gpu.empty() ? Json() : Json(machine.gpu)},
                    {"rows", rows}};
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace saccade::bench
