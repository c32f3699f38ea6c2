#include "measure/fits.hpp"

#include <algorithm>
#include <complex>
#include <opencv2/core.hpp>

namespace saccade::measure {
namespace {

/// The parameters, in the order of parameters_of.
using Guess = cv::Mat1d;

std::vector<Parameter> parameters_of(FitModel model) {
  if (model == FitModel::line) return {{"slope", 0, 0, 1, -1}, {"start"}};
  if (model == FitModel::parabola) return {{"acceleration", 0, 0, 1, -2}, {"slope", 0, 0, 1, -1}, {"start"}};
  return {{"period", 0, 0, 0, 1}, {"amplitude"}, {"damping", 0, 0, 0, -1}, {"phase", 0, 0, 0, 0}, {"middle"}};
}

/// The model's value, and its slope by each parameter.
std::pair<double, std::array<double, 5>> evaluate(FitModel model, const double* guess, double t) {
  if (model == FitModel::line) return {guess[0] * t + guess[1], {t, 1}};
  if (model == FitModel::parabola) return {(guess[0] * t / 2 + guess[1]) * t + guess[2], {t * t / 2, t, 1}};
  const double period = guess[0], amplitude = guess[1], turn = 2 * CV_PI * t / period;
  const double decay = std::exp(-guess[2] * t);
  const double wave = decay * std::cos(turn + guess[3]), lag = amplitude * decay * std::sin(turn + guess[3]);
  return {amplitude * wave + guess[4], {lag * turn / period, wave, -t * amplitude * wave, -lag, 1}};
}

struct Linearised {
  cv::Mat1d normal, pull;
  double squares = 0;
  double neighbours = 0;  ///< The sum of the products of consecutive misses.
};

Linearised linearise(FitModel model, const Guess& guess, std::span<const Spot> points) {
  Linearised sums{cv::Mat1d::zeros(guess.rows, guess.rows), cv::Mat1d::zeros(guess.rows, 1)};
  double before = 0;
  for (const auto& [time, value] : points) {
    const auto [expected, slopes] = evaluate(model, guess[0], time - points[0].x);
    const double miss = value - expected;
    for (int row = 0; row < guess.rows; ++row) {
      sums.pull(row) += slopes[row] * miss;
      for (int column = 0; column < guess.rows; ++column) sums.normal(row, column) += slopes[row] * slopes[column];
    }
    sums.squares += miss * miss;
    sums.neighbours += miss * std::exchange(before, miss);
  }
  return sums;
}

/// The inverse, once the diagonal is `1 + damping` times itself. Empty if there is none.
cv::Mat1d inverse_of(const cv::Mat1d& normal, double damping) {
  cv::Mat1d scale;
  cv::pow(normal.diag(), -0.5, scale);  // Parameters differ by any factor.
  const cv::Mat1d scales(scale * scale.t());
  const cv::Mat1d balanced(normal.mul(scales) + damping * cv::Mat1d::eye(normal.size()));
  cv::Mat1d inverse;
  if (!cv::checkRange(balanced) || cv::invert(balanced, inverse, cv::DECOMP_EIG) < 1e-13) return {};
  return cv::Mat1d(inverse.mul(scales));
}

/// The strongest wave in the spectrum of the points, once they are evenly spaced.
Guess strongest_wave(std::span<const Spot> points) {
  const int count = static_cast<int>(points.size());
  const double step = (points.back().x - points[0].x) / (count - 1);
  double middle = 0;
  for (const Spot& point : points) middle += point.y / count;
  cv::Mat1d even = cv::Mat1d::zeros(1, cv::getOptimalDFTSize(8 * count));
  for (int i = 0, next = 1; i < count; ++i) {
    const double time = points[0].x + i * step;
    while (next + 1 < count && points[next].x < time) ++next;
    const Spot from = points[next - 1], to = points[next];
    even(i) = std::lerp(from.y, to.y, (time - from.x) / (to.x - from.x)) - middle;
  }
  cv::Mat_<std::complex<double>> spectrum;
  cv::dft(even, spectrum, cv::DFT_COMPLEX_OUTPUT);
  const auto* peak = std::max_element(spectrum[0] + 1, spectrum[0] + even.cols / 2,
                                      [](const auto& a, const auto& b) { return std::norm(a) < std::norm(b); });
  const double period = even.cols * step / static_cast<double>(peak - spectrum[0]);
  return Guess({period, 2 * std::abs(*peak) / count, 0, std::arg(*peak), middle});
}

/// Levenberg and Marquardt's descent. A polynomial is there after the first step.
Guess refined(FitModel model, Guess guess, std::span<const Spot> points) {
  Linearised here = linearise(model, guess, points);
  double damping = model == FitModel::sine ? 1e-3 : 0;
  for (int round = 0; round < 200 && damping < 1e6; ++round) {
    const cv::Mat1d inverse = inverse_of(here.normal, damping);
    if (inverse.empty()) break;
    const Guess next(guess + inverse * here.pull);
    Linearised there = linearise(model, next, points);
    if (!(there.squares <= here.squares)) {
      damping = std::max(10 * damping, 1e-6);
      continue;
    }
    const bool settled = there.squares >= here.squares * (1 - 1e-10);
    guess = next;
    here = std::move(there);
    damping /= 10;
    if (settled) break;
  }
  return guess;
}

/// The same wave, with its period and amplitude above 0 and its phase within a half turn.
void make_canonical(Guess& wave) {
  if (wave(0) < 0) wave(0) = -wave(0), wave(3) = -wave(3);
  if (wave(1) < 0) wave(1) = -wave(1), wave(3) += CV_PI;
  wave(3) = std::remainder(wave(3), 2 * CV_PI);
}

}  // namespace

double Curve::at(double time_s) const {
  std::array<double, 5> guess{};
  std::ranges::transform(parameters, guess.begin(), &Parameter::value);
  return evaluate(model, guess.data(), time_s - start_s).first;
}

std::optional<Curve> fitted(FitModel model, std::span<const Spot> points) {
  std::vector<Parameter> parameters = parameters_of(model);
  if (points.size() <= parameters.size()) return std::nullopt;
  const int count = static_cast<int>(parameters.size());
  Guess guess = refined(model, model == FitModel::sine ? strongest_wave(points) : Guess(count, 1, 0.0), points);
  if (model == FitModel::sine) {
    make_canonical(guess);
    if (guess(1) <= 1e-9 * std::abs(guess(4))) return std::nullopt;  // It is only the rounding of a constant.
  }

  const Linearised sums = linearise(model, guess, points);
  const cv::Mat1d inverse = inverse_of(sums.normal, 0);
  if (inverse.empty()) return std::nullopt;
  const auto total = static_cast<double>(points.size());
  const double alike = sums.squares > 0 ? std::max(sums.neighbours / sums.squares, 0.0) : 0;
  const double variance = sums.squares / (total - count) * std::min((1 + alike) / (1 - alike), total);
  for (int i = 0; i < count; ++i) {
    parameters[i].value = guess(i);
    parameters[i].error = std::sqrt(variance * inverse(i, i));
  }
  return Curve{model, points.front().x, points.back().x, std::move(parameters), std::sqrt(sums.squares / total)};
}

}  // namespace saccade::measure
