#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <set>
#include <thread>

#include "support/device_fixture.hpp"

// The operations that each backend has its own way for, against the plain formula in double precision.
namespace saccade::test {
namespace {

using namespace nn;

class Arithmetic : public DeviceTest {};
SACCADE_TEST_ON_BOTH_BACKENDS(Arithmetic);

TEST_P(Arithmetic, AProductHasItsBiasResidualAndActivation) {
  for (const auto& [rows, inputs, outputs] : {std::array{1, 256, 32},
                                              {9, 72, 16},
                                              {300, 96, 288},
                                              {130, 24, 1040},
                                              {8, 2048, 256},
                                              {13, 128, 48},
                                              {3, 64, 16},
                                              {100, 256, 8}}) {
    const Matrix in = random_matrix(rows, inputs);
    const Matrix weight = random_matrix(outputs, inputs, 0.1F);
    const Matrix bias = random_matrix(1, outputs);
    const Matrix residual = random_matrix(rows, outputs);
    using enum Activation;
    for (const auto& variant : {std::pair(none, true), {relu, false}, {relu, true}, {gelu, false}}) {
      const Activation activation = variant.first;
      const bool adds = variant.second;
      const Tensor out = poisoned(rows, outputs);
      run(Gemm{put(in, 8), put(weight), put(bias), adds ? put(residual, 24) : Tensor{}, out, activation});
      expect_values(out, [&](int row, int column) {
        double sum = bias(0, column);
        for (int at = 0; at < in.columns; ++at) sum += double{in(row, at)} * weight(column, at);
        if (adds) sum += residual(row, column);
        if (activation == none) return sum;
        return activation == relu ? std::max(sum, 0.0) : exact_gelu(sum);
      });
    }
  }
}

TEST_P(Arithmetic, AConvolutionGivesWhatItsTwoOperationsGiveApart) {
  const Sides sides(31, 22);
  const Tensor in = put(random_matrix(2 * sides.area(), 16), 8);
  for (const auto& [kernel, step, outputs] :
       {std::array{3, 1, 24}, {3, 2, 24}, {1, 2, 24}, {4, 1, 96}, {3, 1, 1696}, {2, 1, 1792}}) {
    if (outputs > 100 && GetParam() == Backend::cpu) break;  // These are for a card's larger tiles.
    const int rows = 2 * sides.over(step).area(), inputs = kernel * kernel * in.columns;
    const Tensor weight = put(random_matrix(outputs, inputs, 0.1F)), bias = put(random_matrix(1, outputs));
    for (const Buffer& quantised : {Buffer(), device->quantise(weight)}) {
      const auto fresh = [&, side = kernel, stride = step] {
        const Tensor patches = poisoned(rows, inputs);
        return Convolution{{in, patches, sides, side, stride},
                           {patches, weight, bias, {}, poisoned(rows, weight.rows), Activation::relu, quantised.get()}};
      };
      const Convolution apart = fresh(), together = fresh();
      run(apart.patches, apart.product, together);
      SCOPED_TRACE(testing::Message() << kernel << " by " << step);
      const Matrix expected = get(apart.product.out);
      expect_values(together.product.out, expected);
      // On a GPU the two may take different matrix instructions.
      EXPECT_TRUE(GetParam() == Backend::cuda || get(together.product.out).values == expected.values);
    }
  }
}

// The shapes reach each size of tile on a card of about 130 multiprocessors, and end within their last tiles.
TEST_P(Arithmetic, AProductTakesOverTheNormBeforeIt) {
  constexpr float epsilon = 1e-5F;
  const bool folds = device->folds_norms();
  for (const auto& [rows, inputs, outputs] : {std::array{5, 256, 32},
                                              {70, 96, 40},
                                              {4090, 72, 192},
                                              {2100, 200, 1024},
                                              {20001, 96, 288},
                                              {4100, 384, 1152}}) {
    if (!folds && rows > 100) break;
    Matrix in = random_matrix(rows, inputs);
    for (int at = 0; at < rows * inputs; ++at)
      in.values[at] = (in.values[at] + 0.5F) * static_cast<float>(1 << at / inputs % 7);
    const Affine norm{random_matrix(1, inputs), random_matrix(1, inputs)};
    const Affine layer{random_matrix(outputs, inputs, 0.05F), random_matrix(1, outputs)};
    const Affine folded = after_norm(norm, layer);
    Matrix normed(rows, inputs);
    Matrix divided(rows, inputs);
    for (int row = 0; row < rows; ++row) {
      double mean = 0, squares = 0;
      for (int at = 0; at < inputs; ++at) mean += double{in(row, at)} / inputs;
      for (int at = 0; at < inputs; ++at) squares += std::pow(in(row, at) - mean, 2);
      const double scale = 1 / std::sqrt(squares / inputs + epsilon);
      for (int at = 0; at < inputs; ++at) {
        normed(row, at) = static_cast<float>((in(row, at) - mean) * scale * norm.weight(0, at) + norm.bias(0, at));
        divided(row, at) = static_cast<float>(in(row, at) * scale);
      }
    }
    const Tensor out = poisoned(rows, outputs);
    run(Gemm{put(folds ? in : divided, 8),
             put(folded.weight),
             put(folded.bias),
             {},
             out,
             Activation::none,
             nullptr,
             folds ? epsilon : 0});
    const Matrix expected = applied(layer, normed);
    expect_values(out, [&](int row, int column) { return double{expected(row, column)}; });
  }
}

TEST_P(Arithmetic, AQuantisedProductIsNearTheExactOne) {
  for (const auto& [rows, inputs, outputs] : {std::array{1, 256, 32}, {9, 72, 16}, {300, 96, 288}, {130, 768, 1040}}) {
    // Rows of every scale, one of them flat, and rows of the largest bytes, whose products could saturate.
    const Matrix noise = random_matrix(rows, inputs), spread = random_matrix(outputs, inputs, 0.1F);
    const Matrix in(rows, inputs, [&](int row, int at) {
      return row == 1   ? 3.0F
             : row == 2 ? static_cast<float>(at > 0)
                        : noise(row, at) * std::exp2f(static_cast<float>(row % 8));
    });
    const Matrix weight(outputs, inputs, [&](int output, int at) { return output == 0 ? 0.1F : spread(output, at); });
    const Matrix bias = random_matrix(1, outputs), residual = random_matrix(rows, outputs);
    Gemm gemm{put(in, 8), put(weight), put(bias), put(residual, 24), poisoned(rows, outputs)};
    const Buffer quantised = device->quantise(gemm.weight);
    if (!quantised) GTEST_SKIP() << "this backend does not quantise";
    gemm.quantised = quantised.get();
    run(gemm);
    const Matrix actual = get(gemm.out);
    for (int at = 0; at < rows * outputs; ++at) {
      const int row = at / outputs, column = at % outputs;
      double sum = bias(0, column) + residual(row, column), squares = 0;
      for (int input = 0; input < inputs; ++input) {
        sum += double{in(row, input)} * weight(column, input);
        squares += std::pow(0.1 * in(row, input), 2);
      }
      ASSERT_NEAR(actual(row, column), sum, 0.1 * std::sqrt(squares)) << row << ", " << column;
    }
  }
}

TEST_P(Arithmetic, SignalsThatTheProgramHandlesLeaveAProductWhole) {
  const Gemm gemm{put(random_matrix(128, 1536)),
                  put(random_matrix(128, 1536, 0.1F)),
                  put(random_matrix(1, 128)),
                  {},
                  poisoned(128, 128)};
  run(gemm);
  const Matrix undisturbed = get(gemm.out);
  static std::atomic<int> handled;
  handled = 0;
  const auto before = std::signal(SIGUSR1, [](int) { ++handled; });
  {
    const std::jthread sender([receiver = pthread_self()](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::microseconds(100)))
        pthread_kill(receiver, SIGUSR1);
    });
    for (int round = 0; round < 20 || handled < 20; ++round) {
      run(gemm);
      EXPECT_TRUE(get(gemm.out).values == undisturbed.values);
    }
  }
  std::signal(SIGUSR1, before);
}

TEST(CpuDevice, StartsWorkersThatTakeNoSignals) {
  const auto threads = [] {
    return std::set<std::filesystem::path>(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  std::jthread([] {}).join();  // A sanitizer starts a thread of its own with the first.
  const auto before = threads();
  const auto device = cpu::make_nn_device(3);
  std::vector<float> values(std::size_t{512} * 16);
  const Tensor rows{values.data(), 512, 16, 16};
  std::vector<float> ones(16, 1);
  const Tensor row{ones.data(), 1, 16, 16};
  device->compile({Norm{rows, row, row, rows}})->run({});
  int workers = 0;
  for (const auto& thread : threads()) {
    if (before.contains(thread)) continue;
    std::ifstream status(thread / "status");
    for (std::string word; status >> word && word != "SigBlk:";) continue;
    std::uint64_t held = 0;
    status >> std::hex >> held;
    workers += static_cast<int>(held >> (SIGINT - 1) & 1);
  }
  EXPECT_EQ(workers, 2);
}

TEST_P(Arithmetic, AProductAndItsRotationGiveTogetherWhatTheyGiveApart) {
  constexpr int period = 150;
  const Tensor turns = put(random_matrix(40, 128, 0.6F));
  for (const auto& [inputs, outputs, rotated] :
       {std::array{64, 512, 512}, {64, 512, 256}, {64, 128, 128}, {96, 288, 136}, {72, 40, 40}}) {
    Gemm gemm{put(random_matrix(2 * period, inputs), 8),
              put(random_matrix(outputs, inputs, 0.1F)),
              put(random_matrix(1, outputs)),
              {},
              poisoned(2 * period, outputs)};
    const auto rotation = [&] { return Rope{{gemm.out.data, 2 * period, rotated, outputs}, turns, period, 131}; };
    run(gemm);
    run(rotation());
    const Matrix apart = get(gemm.out);
    gemm.out = poisoned(2 * period, outputs);
    run(gemm, rotation());
    expect_values(gemm.out, apart);
  }
}

TEST_P(Arithmetic, ANormStandardisesEachRow) {
  for (const int width : {16, 64, 96, 192, 256, 384, 768}) {
    Matrix in = random_matrix(261, width, 3);
    std::fill_n(in.values.begin(), width, 2.0F);
    const Matrix gain = random_matrix(1, width);
    const Matrix bias = random_matrix(1, width);
    const bool then_gelu = width < 200;
    const Tensor out = poisoned(in.rows, width);
    run(Norm{put(in, 8), put(gain), put(bias), out, 1e-3F, then_gelu});
    std::vector<double> means(in.rows), variances(in.rows);
    for (int row = 0; row < in.rows; ++row) {
      for (int at = 0; at < width; ++at) means[row] += static_cast<double>(in(row, at)) / width;
      for (int at = 0; at < width; ++at) variances[row] += std::pow(in(row, at) - means[row], 2) / width;
    }
    expect_values(out, [&](int row, int column) {
      const double value =
          (in(row, column) - means[row]) / std::sqrt(variances[row] + 1e-3) * gain(0, column) + bias(0, column);
      return then_gelu ? exact_gelu(value) : value;
    });
  }
}

/// `key_rows` are those that the query sees, with -1 for a key and a value of zero.
void attend_plainly(const Matrix& queries, const Matrix& keys, const Matrix& values, int heads, int row,
                    const std::vector<int>& key_rows, Matrix& out) {
  const int key_width = keys.columns / heads;
  const int value_width = values.columns / heads;
  for (int head = 0; head < heads; ++head) {
    std::vector<double> sums(value_width);
    double total = 0;
    for (const int key : key_rows) {
      double logit = 0;
      for (int at = head * key_width; key >= 0 && at < (head + 1) * key_width; ++at)
        logit += double{queries(row, at)} * keys(key, at);
      const double weight = std::exp(logit / std::sqrt(key_width));
      total += weight;
      for (int at = 0; key >= 0 && at < value_width; ++at) sums[at] += weight * values(key, head * value_width + at);
    }
    for (int at = 0; at < value_width; ++at) out(row, head * value_width + at) = static_cast<float>(sums[at] / total);
  }
}

TEST_P(Arithmetic, AttentionOverWholePicturesOfEveryShapeInTheNetwork) {
  struct Case {
    int batch, heads, queries, keys, key_width, value_width;
  };
  for (const Case& shape : {Case{2, 1, 70, 333, 256, 256},
                            {1, 1, 65, 20, 256, 256},
                            {2, 1, 70, 1040, 256, 64},
                            {2, 4, 260, 130, 96, 96},
                            {3, 8, 9, 9, 32, 32},
                            {1, 8, 39, 39, 32, 32},
                            {1, 8, 100, 203, 32, 32},
                            {1, 8, 140, 140, 32, 32},
                            {2, 8, 8, 1024, 16, 16},
                            {2, 8, 300, 9, 16, 16},
                            {1, 8, 100, 39, 16, 16}}) {
    SCOPED_TRACE(testing::Message() << shape.queries << " queries, " << shape.keys << " keys of " << shape.key_width);
    const Matrix queries = random_matrix(shape.batch * shape.queries, shape.heads * shape.key_width, 2);
    const Matrix keys = random_matrix(shape.batch * shape.keys, queries.columns);
    const Matrix values = random_matrix(keys.rows, shape.heads * shape.value_width);
    const Matrix residual = random_matrix(queries.rows, values.columns);
    const bool adds = shape.heads == 1;
    const Tensor out = poisoned(queries.rows, values.columns);
    run(Attention{put(queries, 8), put(keys, 16), put(values, 24), out, shape.batch, shape.heads, 0, 0, 0,
                  adds ? put(residual, 8) : Tensor{}});

    Matrix expected(out.rows, out.columns);
    std::vector<int> key_rows(shape.keys);
    for (int row = 0; row < out.rows; ++row) {
      std::iota(key_rows.begin(), key_rows.end(), row / shape.queries * shape.keys);
      attend_plainly(queries, keys, values, shape.heads, row, key_rows, expected);
    }
    expect_values(
        out, [&](int row, int column) { return expected(row, column) + (adds ? residual(row, column) : 0); },
        attention_slack());
  }
}

TEST_P(Arithmetic, AttentionInWindowsThatArePaddedAndPooled) {
  constexpr int batch = 2;
  constexpr int heads = 2;
  for (const auto& [side, window, pooling] :
       {std::array{16, 8, 1}, {16, 8, 2}, {8, 4, 1}, {8, 4, 2}, {18, 14, 1}, {18, 14, 2}, {16, 7, 1}}) {
    SCOPED_TRACE(testing::Message() << "side " << side << ", window " << window << ", pooling " << pooling);
    const int query_side = side / pooling;
    const Matrix queries = random_matrix(batch * query_side * query_side, heads * 96);
    const Matrix keys = random_matrix(batch * side * side, queries.columns);
    const Matrix values = random_matrix(keys.rows, queries.columns);
    const Tensor out = poisoned(queries.rows, queries.columns);
    run(Attention{put(queries, 8), put(keys, 8), put(values, 8), out, batch, heads, window, side, query_side});

    Matrix expected(out.rows, out.columns);
    for (int row = 0; row < out.rows; ++row) {
      const int left = row % query_side * pooling / window * window;
      const int top = row / query_side % query_side * pooling / window * window;
      std::vector<int> key_rows;
      for (int y = top; y < top + window; ++y) {
        for (int x = left; x < left + window; ++x) {
          key_rows.push_back(x < side && y < side ? (row / (query_side * query_side) * side + y) * side + x : -1);
        }
      }
      attend_plainly(queries, keys, values, heads, row, key_rows, expected);
    }
    expect_values(out, expected, attention_slack());
  }
}

}  // namespace
}  // namespace saccade::test
