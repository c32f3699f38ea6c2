#include "core/detection/yunet/yunet.hpp"

#include <random>
#include <utility>

#include "core/detection/yunet/operations.hpp"
#include "drawings.hpp"
#include "library/fast_tracker.hpp"
#include "support/device_fixture.hpp"
#include "support/scratch_folder.hpp"

// YuNet without its published weights.
namespace saccade::test {
namespace {

/// The network's tensors in the order of their names, with nothing between them.
nn::TensorIndex tensors_in_order(std::string_view /*bytes*/) {
  nn::TensorIndex index = yunet::published_file.find_tensors({});
  std::uint64_t end = 0;
  for (auto& [name, tensor] : index) tensor.offset = std::exchange(end, end + tensor.bytes);
  return index;
}

class YunetParts : public DeviceTest {
 protected:
  template <int inputs, int outputs, int step>
  void check_separable(nn::Sides sides) {
    const Matrix in = random_matrix(sides.area(), inputs);
    const Matrix depthwise = random_matrix(10, inputs, 0.3F);
    const Matrix pointwise = random_matrix(inputs + 1, outputs, 0.1F);
    const int across = sides.width / step;
    const Tensor out = poisoned(sides.area() / (step * step), outputs);
    run(yunet::Separable<inputs, outputs, step>{put(in), sides, put(depthwise), put(pointwise), out});
    const Matrix pooled(out.rows, inputs, [&](int row, int channel) {
      float most = 0;
      for (int part = 0; part < step * step; ++part) {
        float sum = depthwise(9, channel);
        for (int tap = 0; tap < 9; ++tap) {
          const nn::Place from{0, row % across * step + part % step + tap % 3 - 1,
                               row / across * step + part / step + tap / 3 - 1};
          if (from.inside(sides)) sum += depthwise(tap, channel) * in(from.row(sides), channel);
        }
        most = std::max(most, sum);
      }
      return most;
    });
    expect_values(out, [&](int row, int column) {
      double sum = pointwise(inputs, column);
      for (int input = 0; input < inputs; ++input) sum += pooled(row, input) * pointwise(input, column);
      return sum;
    });
  }
};
SACCADE_TEST_ON_BOTH_BACKENDS(YunetParts);

TEST_P(YunetParts, ASeparableConvolutionIsRightUpToEveryEdge) {
  for (const nn::Sides sides : {nn::Sides(2, 2), {12, 4}, {26, 6}}) {
    check_separable<16, 16, 2>(sides);
    check_separable<32, 64, 1>(sides);
    check_separable<64, 64, 2>(sides);
  }
  check_separable<64, 16, 1>({1, 1});
  check_separable<64, 16, 1>({13, 3});
}

TEST_P(YunetParts, WithRandomWeightsTheNetworkGivesWhatOpenCvDoes) {
  std::minstd_rand numbers(2);
  std::vector<float> values;
  for (const auto& [name, tensor] : tensors_in_order({})) {
    const double scale = 2.1 / std::sqrt(tensor.shape[1]) / (name == "stem.weight" ? 100'000 : 1000);
    for (int at = 0; at < tensor.shape[0] * tensor.shape[1]; ++at)
      values.push_back(static_cast<float>(scale * (static_cast<int>(numbers() % 2001) - 1000)));
  }
  const ScratchFolder folder;
  write_bytes(folder / "weights", {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  nn::WeightCache weights(folder / "weights", {"random", 0, 203'416, 0x3979B19EA8C38F96, tensors_in_order});

  const Drawing drawing = drawing_of(1000, 310, {{200, 160, 120}, {700, 100, 40}});
  FastTracker loader({.backend = GetParam(), .tuning = {}});
  loader.load(drawing.image(), {});
  nn::Plan plan(*device, weights, 1);
  const auto network = yunet::make_network();
  network->plan(plan, loader.engine().frame().pyramid);
  loader.engine().settled();
  const auto program = plan.compile();
  program->run({});
  device->wait();

  // The best cell of each grid, by OpenCV's dnn with these numbers in the published graph.
  const bool halves = GetParam() == Backend::cuda;
  const std::vector<Detection> found = network->detections();
  for (const Detection& best : {Detection{{1000.6778F, -3.5519F, 1.0908F, 14.6684F}, 0.80190F, "face"},
                                {{13.1571F, 11.7197F, 2.7464F, 45.4763F}, 0.78107F, "face"},
                                {{1015.8544F, 300.1855F, 15.1977F, 53.5767F}, 0.64573F, "face"}}) {
    EXPECT_THAT(found, testing::Contains(is_found(best, halves ? 0.6F : 0.99F, halves ? 5e-3F : 1e-4F)));
  }
}

}  // namespace
}  // namespace saccade::test
