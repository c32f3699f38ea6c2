#include "run/detectors.hpp"

#include <gmock/gmock.h>

#include <saccade/errors.hpp>

namespace saccade {
namespace {

TEST(DetectableClasses, AreFacesAndCocosEightyAndEachReadsAsItself) {
  ASSERT_EQ(detectable_classes().size(), 81);
  EXPECT_EQ(detectable_classes().front(), "face");
  for (const std::string_view name : detectable_classes()) EXPECT_THAT(parse_classes(name), testing::ElementsAre(name));
}

TEST(DetectableClasses, AreReadAsPeopleTypeThem) {
  EXPECT_THAT(parse_classes(" Cars, traffic_light,,buses,car ,People,cellphone,FACES,"),
              testing::ElementsAre("car", "traffic light", "bus", "person", "cell phone", "face"));
}

TEST(DetectableClasses, AreListedForAnUnknownOne) {
  const auto refusal = [](const char* cause) { return testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)); };
  EXPECT_THAT([] { static_cast<void>(parse_classes("car,plate")); },
              refusal("no model finds 'plate'; the classes are face, person, bicycle"));
  EXPECT_THAT([] { static_cast<void>(parse_classes(" ,")); }, refusal("no class is named"));
}

}  // namespace
}  // namespace saccade
