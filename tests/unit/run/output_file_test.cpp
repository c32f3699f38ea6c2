#include "io/output_file.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include "io/outputs.hpp"
#include "support/scratch_folder.hpp"

namespace saccade::test {
namespace {

namespace fs = std::filesystem;

class OutputFiles : public testing::Test {
 protected:
  OutputFiles() { write_bytes(path, "earlier"); }

  [[nodiscard]] std::ptrdiff_t file_count() const { return std::distance(fs::directory_iterator(folder.path()), {}); }

  ScratchFolder folder;
  std::string path = folder / "a.csv";
};

TEST_F(OutputFiles, LeaveNoTraceUntilTheyArePublished) {
  for (const std::string& name : {path, folder / "new.csv"}) OutputFile(name).write("draft");
  EXPECT_EQ(read_bytes(path), "earlier");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(OutputFiles, ReplaceOnlyOnceTheyMayAndThenGrowInPlace) {
  bool may = false;
  OutputFile file(path, {[&] { return may; }});
  file.add_rows("1\n");
  EXPECT_EQ(read_bytes(path), "earlier");
  may = true;
  file.add_rows("2\n");
  file.add_rows("3\n");
  EXPECT_EQ(read_bytes(path), "1\n2\n3\n");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(OutputFiles, KeepTheModeTheOwnerAndTheAttributes) {
  const bool has_attributes = setxattr(path.c_str(), "user.tag", "red", 3, 0) == 0;
  const uid_t owner = chown(path.c_str(), 12, 34) == 0 ? 12 : geteuid();
  for (const mode_t mode : {0600, 0660, 0666}) {
    chmod(path.c_str(), mode);
    replace_file(path, "new");
    struct stat status{};
    stat(path.c_str(), &status);
    EXPECT_EQ(status.st_mode & ALLPERMS, mode);
    EXPECT_EQ(status.st_uid, owner);
    EXPECT_EQ(getxattr(path.c_str(), "user.tag", nullptr, 0) == 3, has_attributes);
  }
}

TEST_F(OutputFiles, KeepTheirLinks) {
  fs::create_symlink("a.csv", folder / "soft");
  replace_file(folder / "soft", "by a link");
  EXPECT_EQ(read_bytes(path), "by a link");
  fs::create_symlink("later.csv", folder / "dangling");
  replace_file(folder / "dangling", "first");
  EXPECT_EQ(read_bytes(folder / "later.csv"), "first");

  fs::create_hard_link(path, folder / "hard");
  OutputFile file(path);
  EXPECT_THROW(OutputFile(folder / "hard"), InputError);
  file.add_rows("1\n");
  file.add_rows("2\n");
  EXPECT_EQ(read_bytes(folder / "hard"), "1\n2\n");
}

TEST_F(OutputFiles, GoIntoTheVeryFileThatADescriptorNames) {
  const Descriptor held(open(path.c_str(), O_RDONLY));
  const std::string name = "/dev/fd/" + std::to_string(held.get());
  replace_file(name, "new");
  EXPECT_EQ(read_bytes(name), "new");
}

TEST_F(OutputFiles, TakeTheLongestName) {
  const std::string name = folder / std::string(255, 'n');
  for (const char* text : {"first", "second"}) replace_file(name, text);
  EXPECT_EQ(read_bytes(name), "second");
}

TEST_F(OutputFiles, AreCheckedAgainstTheMasksUnderAnyName) {
  const auto check = [&](const char* output, const char* masks, const char* source = "none") {
    return [=, this] { check_outputs(std::array<fs::path, 1>{folder / output}, folder / source, folder / masks); };
  };
  const auto refused = [](const char* cause) { return testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)); };
  fs::create_directory_symlink(".", folder / "here");
  for (const char* masks : {"m", "./m/", "here/m", "m/deeper"})
    EXPECT_THAT(check("m", masks), refused("masks go there"));
  EXPECT_THAT(check("m/00003.png", "here/m"), refused("masks go there"));
  EXPECT_NO_THROW(check("m/tracks.csv", "m")());

  write_bytes(folder / "frames/1.png", "");
  fs::create_directory(folder / "linked");
  fs::create_symlink("../frames/1.png", folder / "linked/00007.png");
  EXPECT_THAT(check("b.csv", "linked", "frames"), refused("source's images"));
  EXPECT_THAT(check("b.csv", "frames", "frames/1.png"), refused("it is the source"));
}

}  // namespace
}  // namespace saccade::test
