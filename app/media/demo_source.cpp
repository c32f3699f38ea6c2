#include "media/demo_source.hpp"

#include "media/demo_scene.hpp"
#include "media/numbered_source.hpp"

namespace saccade {
namespace {

class DemoSource final : public NumberedSource {
 public:
  explicit DemoSource(const SourceOptions& options) : pool_(host_storage(options)) {
    describe(std::string(demo_source_name), "generated", shape_, DemoScene::frames_per_second, DemoScene::frame_count);
  }

 private:
  Frame picture(std::int64_t index) override {
    Frame frame = pool_.make(shape_);
    scene_.render(static_cast<int>(index), writable(frame.image, 0), frame.image.planes[0].pitch);
    return frame;
  }

  DemoScene scene_;
  Image shape_{scene_.width(), scene_.height(), PixelFormat::bgr};
  FramePool pool_;
};

}  // namespace

std::unique_ptr<Source> open_demo(const SourceOptions& options) { return std::make_unique<DemoSource>(options); }

}  // namespace saccade
