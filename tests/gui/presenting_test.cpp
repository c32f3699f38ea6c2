#include "fixture.hpp"

namespace saccade::gui {
namespace {

TEST_F(InterfaceTest, ANumberSelectsItsTargetAndOnlyInTheFollowStyleHandsOver) {
  for (int i = 0; i < 12; ++i) add_target({10.0F + 20.0F * static_cast<float>(i), 10, 16, 16});
  now.document.styling = usual_styling(RecordStyle::blur);
  press({'2'});
  EXPECT_EQ(panels->state().source.selected, 2);
  EXPECT_THAT(sent<project::SetStyling>(), testing::IsEmpty());

  now.document.styling = usual_styling(RecordStyle::follow);
  const Framing& framing = now.document.styling.framing;
  press({'1'});
  EXPECT_THAT(framing.handovers, testing::ElementsAre(Handover{10 / 30.0, 1}));
  press({'1'});
  EXPECT_THAT(framing.handovers, testing::ElementsAre(Handover{10 / 30.0, 11}));
  show_frame(0);
  press({'3'});
  EXPECT_EQ(framing, Framing{.target = 3}) << "at the start there is nothing to glide from";
}

}  // namespace
}  // namespace saccade::gui
