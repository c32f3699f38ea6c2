#include <cstdlib>

#include "drawings.hpp"
#include "fovea/network_detector.hpp"
#include "support/backends.hpp"
#include "support/published_models.hpp"
#include "support/scratch_folder.hpp"
#include "support/storage.hpp"

// The detectors with their published weights.
namespace saccade::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using Classes = std::vector<std::string>;

std::unique_ptr<detection::Detector> detector_of(const Classes& classes, Backend backend) {
  return make_detector(classes, models_of_tests(), {.backend = backend, .tuning = {}});
}

std::vector<Detection> sure_ones(std::vector<Detection> found) {
  std::erase_if(found, [](const Detection& one) { return one.score < 0.6F; });
  return found;
}

class FaceDetector : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    if (!models_of_tests().has_file(faces_model)) GTEST_SKIP() << models_of_tests().how_to_fetch(faces_model).text();
    detector = detector_of({"face"}, GetParam());
  }

  static auto is(const DrawnFace& face) { return is_found(Detection{face.box(), 1, "face"}, 0.75F, 0.4F); }

  std::unique_ptr<detection::Detector> detector;
  /// It is too large to be enlarged, and too low to be reduced, so the network sees it once, as in OpenCV.
  Drawing pair = drawing_of(1700, 310, {{200, 160, 120}, {700, 100, 40}});
};
SACCADE_TEST_ON_BOTH_BACKENDS(FaceDetector);

TEST_P(FaceDetector, GivesWhatOpenCvDoes) {
  const bool halves = GetParam() == Backend::cuda;
  const auto near = [&](const Box& box, float score) {
    return is_found(Detection{box, score, "face"}, halves ? 0.9F : 0.999F, halves ? 5e-3F : 1e-4F);
  };
  EXPECT_THAT(detector->detect({pair.image()}), ElementsAre(near({685.255F, 81.703F, 29.048F, 37.574F}, 0.9024F),
                                                            near({150.758F, 102.148F, 95.75F, 116.433F}, 0.8874F)));
}

TEST_P(FaceDetector, FindsFacesOfAnySizeInFramesOfAnySize) {
  struct Case {
    int width, height;
    DrawnFace face;
  };
  for (const auto& [width, height, face] : {Case{128, 96, {64, 48, 20}},
                                            {1281, 721, {640, 360, 640}},
                                            {1920, 1080, {1890, 1050, 30}},
                                            {2880, 1620, {900, 700, 80}}}) {
    const Drawing drawing = drawing_of(width, height, {face});
    EXPECT_THAT(sure_ones(detector->detect({drawing.image()})), ElementsAre(is(face))) << width;
  }
  for (const Drawing& sliver : {drawing_of(1, 1, {}), drawing_of(1, 700, {}), drawing_of(max_image_side, 2, {})})
    EXPECT_THAT(sure_ones(detector->detect({sliver.image()})), IsEmpty());
}

TEST_P(FaceDetector, ReadsAnotherFormatInTheBackendsMemory) {
  Image image{pair.width, pair.height, PixelFormat::nv12};
  std::vector<std::uint8_t> bytes(packed_bytes(image), 128);
  for (int at = 0; at < pair.width * pair.height; ++at) bytes[at] = pair.bytes[3 * at + 1];
  const Memory memory = GetParam() == Backend::cuda ? Memory::device : Memory::host;
  const Storage storage(bytes, memory);
  EXPECT_THAT(sure_ones(detector->detect({packed_like(image, storage.data(), memory)})),
              testing::UnorderedElementsAre(is({200, 160, 120}), is({700, 100, 40})));
}

class ObjectDetector : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFailure() || models_of_tests().has_file(objects_model)) return;
    const std::string missing = models_of_tests().how_to_fetch(objects_model).text();
    if (std::getenv("SACCADE_REQUIRE_MODEL") != nullptr) FAIL() << missing;
    GTEST_SKIP() << missing;
  }
};
SACCADE_TEST_ON_BOTH_BACKENDS(ObjectDetector);

TEST_P(ObjectDetector, FindsAStopSignInFramesOfTwoSizes) {
  const Classes classes{"person", "stop sign", "toothbrush"};
  const auto detector = detector_of(classes, GetParam());
  const Drawing wide = drawing_of_a_stop_sign();
  const std::vector<Detection> found = sure_ones(detector->detect({wide.image()}));
  ASSERT_THAT(found, ElementsAre(is_found(Detection{stop_sign, 1, "stop sign"}, 0.9F, 0.01F)));
  if (GetParam() == Backend::cuda) {
    EXPECT_THAT(sure_ones(detector_of(classes, Backend::cpu)->detect({wide.image()})),
                ElementsAre(is_found(found[0], 0.93F, 0.005F)));
    EXPECT_EQ(sure_ones(detector->detect({wide.image()})), found);
  }

  Image part = wide.image();
  part.planes[0].data += 3 * 100;
  part.width = 801;
  part.height = 163;
  const Box moved{stop_sign.x - 100, stop_sign.y, stop_sign.width, stop_sign.height};
  EXPECT_THAT(sure_ones(detector->detect({part})),
              ElementsAre(is_found(Detection{moved, 1, "stop sign"}, 0.85F, 0.02F)));
}

TEST(DetectorModels, AreNamedWithTheirCommandIfMissingOrDamaged) {
  const ScratchFolder folder;
  const ModelLocation location(folder.path());
  const auto refuses = [&](const Classes& classes, const std::string& cause, const std::string& remedy) {
    EXPECT_THAT([&] { static_cast<void>(make_detector(classes, location, {})); },
                ThrowsMessage<InputError>(AllOf(HasSubstr(cause), HasSubstr(remedy))));
  };
  refuses({"face"}, "yunet-2023mar;", "'saccade model fetch faces' with the same --model downloads it (233 kB)");
  refuses({"car"}, "detr-resnet-50;", "'saccade model fetch objects' with the same --model downloads it (167 MB)");
  refuses({"face", ""}, "no model finds", "''");

  write_bytes(location.file(faces_model), "<html>");
  EXPECT_TRUE(has_models_for(Classes{"face"}, location));
  EXPECT_FALSE(has_models_for(Classes{"face", "car"}, location));
  refuses({"face"}, "it is not the published file of YuNet", "fetch faces' with the same --model replaces it");
  write_bytes(location.file(faces_model), std::string(faces_model.bytes, 'B'));
  refuses({"face"}, "it is damaged", "replaces it");
  write_bytes(location.file(objects_model), std::string("\2\0\0\0\0\0\0\0{}", 10));
  refuses({"car"}, "another network than DETR", "fetch objects' with the same --model replaces it");
}

}  // namespace
}  // namespace saccade::test
