#include <fstream>

#include "fixture.hpp"
#include "gui/wording.hpp"

namespace saccade::gui {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

class FoundTargets : public InterfaceTest {
 protected:
  FoundTargets() { panels->state().defaults.spec.fovea.model = models; }

  void add_faces(int count) {
    for (TargetId id = 0; id < count; ++id) {
      project::Target& target = now.document.targets[id] = {"face", {}, {}, {}, true};
      const int first = 5 + id % 3 + id / 8 * 20;
      for (int index = first; index < first + 15; ++index)
        target.rows.set(index, {id, Box{40.0F * static_cast<float>(id % 8), 100, 30, 30}});
    }
    now.next_id = count;
    for (int i = 0; i < 3; ++i) frame();
    requests.clear();
  }

  void click(Point at) {
    for (const bool pressed : {true, false}) mouse(at, pressed);
  }

  void open_to_hide() {
    panels->state().next_purpose = Purpose::hide;
    ++now.opened;
    press({});
  }

  ModelLocation models{folder / "models"};
  /// In the second tile of the list.
  const Point tile{1080, 100}, eye{1103, 139};
};

TEST_F(FoundTargets, HidingFacesFindsThemButAsksBeforeADownload) {
  open_to_hide();
  EXPECT_THAT(sent<workbench::FindTargets>(), IsEmpty());
  press({key::enter});
  EXPECT_THAT(sent<workbench::FindTargets>(), ElementsAre(FieldsAre(ElementsAre("face"))));

  std::filesystem::create_directories(models.folder(faces_model));
  std::ofstream(models.file(faces_model)) << "only its presence counts";
  open_to_hide();
  EXPECT_EQ(sent<workbench::FindTargets>().size(), 2);
  EXPECT_TRUE(now.document.styling.hides_new_targets());
}

TEST_F(FoundTargets, AClassCanBeTyped) {
  press({'F', true});
  ImGui::GetIO().AddInputCharactersUTF8("People, cars");
  frame();
  press({key::enter});
  EXPECT_THAT(sent<workbench::FindTargets>(), ElementsAre(FieldsAre(ElementsAre("person", "car"))));
}

TEST_F(FoundTargets, ATileGoesToItsTargetAndItsEyeLeavesItVisible) {
  now.document.styling = usual_styling(RecordStyle::blur);
  add_faces(500);
  EXPECT_THAT(panels->state().views.thumbnails, testing::SizeIs(testing::AllOf(testing::Gt(4), testing::Lt(30))));
  click(tile);
  EXPECT_EQ(panels->state().source.selected, 1);
  EXPECT_THAT(sent<workbench::Seek>(), ElementsAre(testing::Field(&workbench::Seek::frame, 6)));
  click(eye);
  EXPECT_TRUE(now.document.styling.hides(0) && !now.document.styling.hides(1));
  press({'H'});
  EXPECT_EQ(now.document.styling, usual_styling(RecordStyle::blur));
  press({key::f11});
  EXPECT_THAT(panels->state().views.thumbnails, IsEmpty());
}

TEST_F(FoundTargets, AMergeOrASwapWaitsForTheOtherTarget) {
  add_faces(4);
  press({'J'});
  click(tile);
  EXPECT_THAT(sent<project::Merge>(), ElementsAre(FieldsAre(0, 1)));
  press({'Y'});
  click(on_screen({95, 115}));
  EXPECT_THAT(sent<project::Swap>(), ElementsAre(FieldsAre(0, 10, 2)));
  EXPECT_THAT(sent<workbench::Seek>(), IsEmpty());

  requests.clear();
  for (const int code : {int{'J'}, int{key::escape}, int{key::down}, int{'C'}, int{'S'}}) press({code});
  EXPECT_THAT(sent<project::Merge>(), IsEmpty());
  EXPECT_THAT(sent<project::Split>(), ElementsAre(FieldsAre(1, 10, 4)));
  EXPECT_THAT(sent<project::Start>(), ElementsAre(FieldsAre(1, 10)));
}

TEST_F(FoundTargets, AMissingModelNamesAControl) {
  EXPECT_THAT(in_window_words(models.how_to_fetch(faces_model)), testing::EndsWith("; Find downloads it"));
}

}  // namespace
}  // namespace saccade::gui
