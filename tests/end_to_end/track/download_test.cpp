#include "run/download/download.hpp"

#include <fmt/format.h>

#include <mutex>
#include <saccade/errors.hpp>

#include "fixture.hpp"
#include "stream_server.hpp"

namespace saccade::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string http_reply(const std::string& status, const std::string& body, const std::string& headers = "") {
  return fmt::format("HTTP/1.1 {}\r\n{}Content-Length: {}\r\nConnection: close\r\n\r\n{}", status, headers, body.size(),
                     body);
}

/// A million of the letter a, whose digest FIPS 180-2 gives, behind a redirect.
class Download : public TrackTest {
 protected:
  Download() { setenv("no_proxy", "127.0.0.1", 1); }

  std::string answer(const std::string& head) {
    if (!head.starts_with("GET /stored ")) return http_reply("302 Found", "", "Location: /stored\r\n");
    if (const std::scoped_lock lock(mutex); !page.empty()) return page;
    const std::size_t range = head.find("Range: bytes=");
    const std::size_t first = range != std::string::npos && resumes ? std::stoul(head.substr(range + 13)) : 0;
    last_start = first;
    if (first == 0) return http_reply("200 OK", content).substr(0, cut_at.exchange(std::string::npos));
    return http_reply("206 Partial Content", content.substr(first),
                      fmt::format("Content-Range: bytes {}-999999/1000000\r\n", first));
  }

  bool fetch(const DownloadProgress& progress = [](std::int64_t, std::int64_t) { return true; }) {
    const PinnedFile file{"http://" + server.address() + "/file", 1'000'000,
                          "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"};
    return download(file, folder / "file", progress);
  }

  void set_page(const std::string& reply) {
    const std::scoped_lock lock(mutex);
    page = reply;
  }

  void expect_whole() {
    EXPECT_TRUE(read_bytes(folder / "file") == std::string(1'000'000, 'a'));
    EXPECT_FALSE(std::filesystem::exists(folder / "file.part"));
  }

  std::string content = std::string(1'000'000, 'a');
  std::mutex mutex;
  std::string page;  ///< A reply in place of the file.
  std::atomic<bool> resumes = true;
  std::atomic<std::size_t> cut_at = std::string::npos;
  std::atomic<std::size_t> last_start = 0;
  HttpServer server{[this](const std::string& head) { return answer(head); }};
};

TEST_F(Download, GoesOnFromWhereItWasCutOffAndThenFetchesNoMore) {
  cut_at = 400'000;
  EXPECT_THAT([&] { fetch(); }, ThrowsMessage<Error>(HasSubstr("fetching again goes on from there")));
  EXPECT_FALSE(std::filesystem::exists(folder / "file"));
  EXPECT_TRUE(fetch());
  EXPECT_GT(last_start, 399'000);
  expect_whole();
  EXPECT_FALSE(fetch());
}

TEST_F(Download, StartsOverIfThePartIsDamagedOrTheServerCannotResume) {
  for (const char letter : {'b', 'a'}) {
    resumes = letter == 'b';
    write_bytes(folder / "file", "an earlier, damaged file");
    write_bytes(folder / "file.part", std::string(5000, letter));
    EXPECT_TRUE(fetch());
    expect_whole();
  }
}

TEST_F(Download, KeepsItsPartWhenAMirrorAnswersWithAPage) {
  write_bytes(folder / "file.part", std::string(5000, 'a'));
  for (const std::string& reply :
       {http_reply("200 OK", "<html>"), http_reply("200 OK", std::string(2'000'000, '<')),
        http_reply("206 Partial Content", "<html>", "Content-Range: bytes 5000-5005/5006\r\n")}) {
    set_page(reply);
    EXPECT_THROW(fetch(), Error);
    EXPECT_TRUE(read_bytes(folder / "file.part") == std::string(5000, 'a'));
    EXPECT_FALSE(std::filesystem::exists(folder / "file.part2"));
  }
  set_page("");
  EXPECT_TRUE(fetch());
  EXPECT_EQ(last_start, 5000);
  expect_whole();
}

TEST_F(Download, CanBeStopped) {
  EXPECT_THAT([&] { fetch([](std::int64_t, std::int64_t) { return false; }); },
              ThrowsMessage<Error>(HasSubstr("stopped")));
  EXPECT_FALSE(std::filesystem::exists(folder / "file"));
}

TEST_F(Download, TheCommandTakesTheEndpointAndAProxyAndRefusesAnotherFile) {
  write_bytes(folder / "m/model.safetensors", "earlier");
  std::atomic<bool> asked = false;
  const HttpServer proxy([&](const std::string& head) {
    asked = head.starts_with("GET http://" + server.address() + "/facebook/sam2.1-hiera-tiny/resolve/de431c4");
    return http_reply("200 OK", "<html>Please log in</html>");
  });
  const Outcome outcome = run(
      {SACCADE_PROGRAM, "model", "fetch", "--model", "m"},
      {"HF_ENDPOINT=http://" + server.address() + "/", "http_proxy=http://" + proxy.address(), "no_proxy", "NO_PROXY"},
      folder.path());
  EXPECT_TRUE(asked);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("its SHA-256 differs"));
  EXPECT_EQ(read_bytes(folder / "m/model.safetensors"), "earlier");
}

}  // namespace
}  // namespace saccade::test
