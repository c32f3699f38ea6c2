#include <gmock/gmock.h>

#include <random>

#include "core/colour.hpp"
#include "core/image_layout.hpp"
#include "gui/gl/layer_renderer.hpp"
#include "gui/platform/window.hpp"
#include "screen.hpp"
#include "support/backends.hpp"
#include "workbench/snapshot_memory.hpp"

namespace saccade::gui {
namespace {

using workbench::Snapshot;

/// Our shaders, from host memory on the CPU, and from device memory with CUDA, by interop where the display has it.
class RendererTest : public test::BackendTest {
 protected:
  static constexpr int width = 33;
  static constexpr int height = 21;
  static constexpr int zoom = 8;

  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    screen.emplace();
    window.emplace(WindowOptions{.scale = 1});
    window->show();
    memory.emplace(GetParam());
  }

  /// Of noise, with padded rows.
  std::shared_ptr<Snapshot> picture(PixelFormat format, unsigned seed = 4) {
    std::mt19937 random(seed);
    std::ranges::generate(pixels, random);
    Frame frame{{width, height, format, {}, Memory::host, ColourMatrix::bt709}, 0, 0, {}};
    for (int plane = 0; plane < plane_count(format); ++plane) frame.image.planes[plane] = {&pixels[plane * 4096], 107};
    auto snapshot = std::make_shared<Snapshot>();
    snapshot->picture = {frame, {}, workbench::Clock::now()};
    if (GetParam() == Backend::cuda) snapshot->picture->on_device = memory->bring(frame);
    return snapshot;
  }

  template <class T>
  MapView<T> map_of(const std::vector<T>& values, const Box& area, workbench::Insight& insight) {
    insight.inspection.memory = memory->memory();
    insight.storage.push_back(memory->copy(values.data(), values.size() * sizeof(T)));
    return {static_cast<const T*>(insight.storage.back().get()), static_cast<int>(values.size()), 1, area};
  }

  static void draw(gl::LayerRenderer& renderer, std::shared_ptr<const Snapshot> snapshot, float scale = zoom) {
    const Rect whole{{}, {std::round(scale * width), std::round(scale * height)}};
    glViewport(0, 0, static_cast<int>(whole.width()), static_cast<int>(whole.height()));
    renderer.draw({std::move(snapshot), whole, whole, {}, {}}, whole.size(), 1);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
  }

  /// At the middle of a pixel of the source.
  static Pixel shown_at(int x, int y) {
    Pixel pixel = 0;
    glReadPixels(zoom * x + zoom / 2, zoom * (height - 1 - y) + zoom / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    return pixel;
  }

  std::array<std::uint8_t, 12288> pixels{};
  std::optional<test::Screen> screen;
  std::optional<Window> window;
  std::optional<workbench::SnapshotMemory> memory;
};

TEST_P(RendererTest, ShowsEveryFormatAsTheTrackerSeesIt) {
  for (const bool interop : {true, false}) {
    gl::LayerRenderer renderer(interop);
    for (const PixelFormat format : {PixelFormat::grey, PixelFormat::bgr, PixelFormat::nv12, PixelFormat::i420}) {
      const std::shared_ptr<Snapshot> snapshot = picture(format);
      const Image& image = snapshot->picture->frame.image;
      draw(renderer, snapshot);
      for (int i = 0; i < width * height; ++i) {
        const Pixel shown = shown_at(i % width, i / width);
        const Pixel truth = read_pixel(image, yuv_decoder(image.matrix, image.range), i % width, i / width);
        for (const auto channel : {red_of, green_of, blue_of}) ASSERT_NEAR(channel(shown), channel(truth), 1) << i;
      }
    }
  }
}

TEST_P(RendererTest, BothRoutesShowEachNewPictureAtEveryZoom) {
  using Corner = std::array<Pixel, 25>;
  gl::LayerRenderer interop(true), host_copy(false);
  unsigned seed = 0;
  Corner before{};
  for (const float scale : {1.0F, 0.25F, 0.25F, 0.25F, 8.0F, 8.0F, 0.25F, 0.25F}) {
    const std::shared_ptr<Snapshot> snapshot = picture(PixelFormat::i420, ++seed);
    const auto corner_by = [&](gl::LayerRenderer& renderer) {
      draw(renderer, snapshot, scale);
      Corner corner{};
      glReadPixels(0, 0, 5, 5, GL_RGBA, GL_UNSIGNED_BYTE, corner.data());
      return corner;
    };
    const Corner shown = corner_by(interop);
    EXPECT_EQ(shown, corner_by(host_copy)) << seed;
    EXPECT_NE(shown, std::exchange(before, shown)) << seed;
  }
}

TEST_P(RendererTest, ADetailIsThePictureInPerspectiveAndEndsWithIt) {
  const std::shared_ptr<Snapshot> snapshot = picture(PixelFormat::grey);
  constexpr int pitch = 107;
  for (int i = 0; i < width * height; ++i) pixels[i / width * pitch + i % width] = 4 * (i % width) + 5 * (i / width);
  if (GetParam() == Backend::cuda) snapshot->picture->on_device = memory->bring(snapshot->picture->frame);
  const Rect whole{{}, {zoom * width, zoom * height}};
  const auto plane = tracking::Perspective::onto({{{4, 3}, {40, 8}, {38, 14}, {2, 19}}});
  gl::LayerRenderer renderer(true);
  glViewport(0, 0, zoom * width, zoom * height);
  renderer.draw({snapshot, whole, whole, {}, {}, {}, {}, {{whole, plane}}}, whole.size(), 1);
  glDisable(GL_SCISSOR_TEST);
  glClearColor(1, 1, 1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  renderer.draw_next_detail();
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
  for (int i = 0; i < width * height; ++i) {
    const auto [y, x] = std::div(i, width);
    const tracking::Vec2 source =
        plane({(static_cast<float>(x) + 0.5F) / width, (static_cast<float>(y) + 0.5F) / height});
    if (std::abs(source.x - width) < 0.7F) continue;
    const float level = source.x > width ? 255 : 4 * (source.x - 0.5F) + 5 * (source.y - 0.5F);
    ASSERT_NEAR(red_of(shown_at(x, y)), level, 2) << x << ", " << y;
  }
}

TEST_P(RendererTest, DrawsEachViewInItsPlace) {
  for (const bool interop : {true, false}) {
    gl::LayerRenderer renderer(interop);
    const std::shared_ptr<Snapshot> plain = picture(PixelFormat::grey);
    auto insight = std::make_shared<workbench::Insight>();
    insight->inspection.likelihood = map_of<float>({0, 0, 1, 1}, {0, 0, 4, 2}, *insight);
    insight->inspection.prefilter = map_of<std::uint8_t>({0, 1}, {10, 0, 2, 2}, *insight);
    insight->motion = map_of<Motion>({{-3, 0, 0}, {3, 0, 0}}, {20, 0, 2, 2}, *insight);
    insight->clouds.push_back({0, map_of<ParticleDot>({{5.5F, 10.5F, 1}}, {}, *insight).data, 1});
    draw(renderer, plain);
    const Pixel untouched = shown_at(6, 10), under_particle = shown_at(5, 10);
    const auto viewed = std::make_shared<Snapshot>(*plain);
    viewed->insight = insight;
    draw(renderer, viewed);

    EXPECT_LT(green_of(shown_at(0, 0)), 130);
    EXPECT_GT(green_of(shown_at(3, 0)), 225);
    EXPECT_LT(blue_of(shown_at(10, 0)), 110);
    EXPECT_GT(blue_of(shown_at(11, 0)), red_of(shown_at(11, 0)) + 20);
    EXPECT_GT(red_of(shown_at(20, 0)), green_of(shown_at(20, 0)));
    EXPECT_LT(red_of(shown_at(21, 0)), green_of(shown_at(21, 0)));
    EXPECT_GT(green_of(shown_at(5, 10)), green_of(under_particle));
    EXPECT_EQ(shown_at(6, 10), untouched);
  }
}

TEST_P(RendererTest, TintsAMaskAndNothingBesideIt) {
  for (const bool interop : {true, false}) {
    gl::LayerRenderer renderer(interop);
    const std::shared_ptr<Snapshot> plain = picture(PixelFormat::grey);
    draw(renderer, plain);
    const Pixel untouched = shown_at(11, 5);
    workbench::Insight storage;
    const auto outlined = std::make_shared<Snapshot>(*plain);
    outlined->masks = std::make_shared<workbench::MaskLayer>(
        workbench::MaskLayer{map_of<std::uint8_t>({0, 1, 0}, {10, 4, 9, 3}, storage), memory->memory(), {}});
    draw(renderer, outlined);
    EXPECT_GT(red_of(shown_at(14, 5)), blue_of(shown_at(14, 5)) + 20);
    EXPECT_EQ(shown_at(11, 5), untouched);
  }
}

TEST_P(RendererTest, SaysHowPicturesTravelAndWhy) {
  gl::LayerRenderer allowed(true), forbidden(false);
  for (const float scale : {0.25F, 0.25F, 1.0F}) draw(allowed, picture(PixelFormat::nv12), scale);
  if (GetParam() == Backend::cpu) {
    EXPECT_EQ(allowed.route(GetParam()), "a copy in main memory");
    return;
  }
  EXPECT_EQ(forbidden.route(GetParam()), "a copy in main memory: interop is turned off");
  const bool on_nvidia = std::string_view(reinterpret_cast<const char*>(glGetString(GL_VENDOR))).starts_with("NVIDIA");
  EXPECT_THAT(allowed.route(GetParam()),
              testing::StartsWith(on_nvidia ? "OpenGL interop" : "a copy in main memory: OpenGL is not on"));
}

SACCADE_TEST_ON_BOTH_BACKENDS(RendererTest);

}  // namespace
}  // namespace saccade::gui
