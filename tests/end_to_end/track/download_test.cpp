#include "run/download/download.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdlib>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <saccade/errors.hpp>
#include <utility>

#include "fixture.hpp"
#include "io/scoped_variable.hpp"
#include "run/detectors.hpp"
#include "stream_server.hpp"
#include "support/published_models.hpp"

namespace saccade::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

std::string http_reply(const std::string& status, const std::string& body, const std::string& headers = "") {
  return fmt::format("HTTP/1.1 {}\r\n{}Content-Length: {}\r\nConnection: close\r\n\r\n{}", status, headers, body.size(),
                     body);
}

constexpr const char* digest_of_as = "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0";

/// A million of the letter a, whose digest FIPS 180-2 gives, behind a redirect.
class Download : public TrackTest {
 protected:
  Download() {
    for (const std::string& name : words("HF_HOME HF_HUB_CACHE HUGGINGFACE_HUB_CACHE HF_TOKEN HUGGING_FACE_HUB_TOKEN "
                                         "HF_TOKEN_PATH HF_HUB_DISABLE_IMPLICIT_TOKEN HF_HUB_OFFLINE "
                                         "TRANSFORMERS_OFFLINE XDG_CACHE_HOME")) {
      variables.try_emplace(name, name, nullptr);
    }
    set_variable("HOME", folder.path());
    set_variable("HF_ENDPOINT", "http://" + server.address());
    set_variable("no_proxy", "127.0.0.1");
  }

  void set_variable(const std::string& name, const std::string& value) {
    variables.try_emplace(name, name, nullptr).first->second.set(value.c_str());
  }

  std::string answer(const std::string& head) {
    const std::scoped_lock lock(mutex);
    heads.push_back(head);
    if (!first_replies.empty()) {
      std::string reply = std::move(first_replies.front());
      first_replies.pop_front();
      return reply;
    }
    if (!head.starts_with("GET /stored ")) return http_reply("302 Found", "", "Location: /stored\r\n");
    if (!page.empty()) return page;
    const std::size_t range = head.find("Range: bytes=");
    const std::size_t first = range != std::string::npos && resumes ? std::stoul(head.substr(range + 13)) : 0;
    last_start = first;
    if (first == 0) return http_reply("200 OK", content).substr(0, cut_at.exchange(std::string::npos));
    return http_reply("206 Partial Content", content.substr(first),
                      fmt::format("Content-Range: bytes {}-999999/1000000\r\n", first));
  }

  bool fetch(const DownloadProgress& progress = [](std::int64_t, std::int64_t) { return true; }) {
    return download(on_the_hub({"owner/net", "pinned", "weights", 1'000'000, digest_of_as}), folder / "file", progress,
                    [this](const Message& message) { told.push_back(message.text()); });
  }

  void set_page(const std::string& reply) {
    const std::scoped_lock lock(mutex);
    page = reply;
  }

  void reply_first_with(std::deque<std::string> replies) {
    const std::scoped_lock lock(mutex);
    first_replies = std::move(replies);
  }

  /// The requests since the last call.
  Words requests() {
    const std::scoped_lock lock(mutex);
    return std::exchange(heads, {});
  }

  /// The requests of a download from nothing.
  Words fetch_anew() {
    std::filesystem::remove(folder / "file");
    EXPECT_TRUE(fetch());
    expect_whole();
    return requests();
  }

  void expect_whole() {
    EXPECT_TRUE(read_bytes(folder / "file") == std::string(1'000'000, 'a'));
    EXPECT_FALSE(std::filesystem::exists(folder / "file.part"));
  }

  std::filesystem::path real_fovea = std::filesystem::absolute(models_of_tests().file(fovea_model));
  std::filesystem::path real_faces = models_of_tests().file(faces_model);
  std::string content = std::string(1'000'000, 'a');
  std::mutex mutex;
  std::string page;  ///< A reply in place of the file.
  std::deque<std::string> first_replies;
  Words heads;
  Words told;
  std::map<std::string, ScopedVariable> variables;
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

TEST_F(Download, SendsTheTokenThatTheHubsClientWould) {
  const auto bears = [](const std::string& token) { return HasSubstr("Authorization: Bearer " + token + "\r\n"); };
  const auto anonymous = Each(Not(HasSubstr("Authorization")));
  EXPECT_THAT(fetch_anew(), anonymous);
  write_bytes(folder / ".cache/huggingface/token", "usual\n");
  EXPECT_THAT(fetch_anew(), Each(bears("usual")));
  write_bytes(folder / "home/token", " moved\r\n");
  set_variable("HF_HOME", "~/home");
  EXPECT_THAT(fetch_anew(), Each(bears("moved")));
  write_bytes(folder / "secret", "named");
  set_variable("HF_TOKEN_PATH", folder / "secret");
  EXPECT_THAT(fetch_anew(), Each(bears("named")));
  set_variable("HF_TOKEN", "two\r\nlines");
  EXPECT_THAT(fetch_anew(), Each(bears("twolines")));
  set_variable("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
  EXPECT_THAT(fetch_anew(), anonymous);
}

TEST_F(Download, KeepsTheTokenFromAnotherServerAndAMirrorsOwnPassword) {
  set_variable("HF_TOKEN", "secret");
  const HttpServer store([this](const std::string& head) { return answer(head); });
  reply_first_with({http_reply("302 Found", "", "Location: http://" + store.address() + "/stored\r\n")});
  EXPECT_THAT(fetch_anew(), ElementsAre(HasSubstr("secret"), Not(HasSubstr("secret"))));
  set_variable("HF_ENDPOINT", "http://a:b@" + server.address());
  EXPECT_THAT(fetch_anew().at(0), HasSubstr("Authorization: Basic YTpi\r\n"));
}

TEST_F(Download, GoesOnWithoutATokenThatIsRefusedAndNeverShowsIt) {
  set_variable("HF_TOKEN", "secret");
  const std::string refusal = http_reply("401 Unauthorized", "expired", "WWW-Authenticate: Bearer realm=\"hub\"\r\n");
  reply_first_with({refusal, refusal});
  EXPECT_THAT([&] { fetch(); }, ThrowsMessage<Error>(AllOf(HasSubstr("valid HF_TOKEN"), Not(HasSubstr("secret")))));
  EXPECT_THAT(requests(), ElementsAre(HasSubstr("secret"), Not(HasSubstr("secret"))));
  reply_first_with({refusal});
  EXPECT_EQ(fetch_anew().size(), 3);
  EXPECT_THAT(told, ElementsAre(HasSubstr("asking without it"), Not(HasSubstr("secret"))));
}

TEST_F(Download, MakesNoRequestWhileOfflineAndKeepsItsPart) {
  write_bytes(folder / "file.part", std::string(5000, 'a'));
  for (const auto& [name, value] : {std::pair("TRANSFORMERS_OFFLINE", "1"), {"HF_HUB_OFFLINE", "True"}}) {
    set_variable(name, value);
    EXPECT_THAT([&] { fetch(); }, ThrowsMessage<Error>(HasSubstr(std::string(name) + " asks to stay offline")));
  }
  EXPECT_THAT(requests(), ElementsAre());
  set_variable("HF_HUB_OFFLINE", "0");
  EXPECT_TRUE(fetch());
  EXPECT_EQ(last_start, 5000);
}

TEST_F(Download, TakesASoundCopyFromTheHubsCacheAlsoWhileOffline) {
  const std::string blob = std::string("/models--owner--net/blobs/") + digest_of_as;
  write_bytes(folder / (".cache/huggingface/hub" + blob), std::string(1'000'000, 'b'));
  EXPECT_EQ(fetch_anew().size(), 2) << "a damaged copy is passed over";

  set_variable("HF_HUB_OFFLINE", "1");
  for (const auto& [name, copy] : {std::pair("XDG_CACHE_HOME", "/huggingface/hub" + blob),
                                   {"HF_HOME", "/hub" + blob},
                                   {"HF_HUB_CACHE", "/models--owner--net/snapshots/another/weights"}}) {
    set_variable(name, folder / name);
    write_bytes(folder / (name + copy), content);
    write_bytes(folder / "file.part", "the start of an earlier try");
    EXPECT_THAT(fetch_anew(), ElementsAre()) << name;
    EXPECT_TRUE(std::filesystem::remove(folder / (name + copy)));
    expect_whole();
  }
}

TEST_F(Download, WaitsForABusyServerAndGoesOnFromItsPart) {
  write_bytes(folder / "file.part", std::string(5000, 'a'));
  reply_first_with({http_reply("503 Service Unavailable", "<html>")});
  EXPECT_EQ(fetch_anew().size(), 3);
  EXPECT_EQ(last_start, 5000);
  EXPECT_THAT(told, ElementsAre("the server is busy (status 503); asking again in 1 s"));
}

TEST_F(Download, WaitsAsLongAsItIsAskedToAndCanBeStoppedMeanwhile) {
  for (const char* header : {"Retry-After: 250\r\n", "ratelimit: \"resolvers\";r=0;t=250\r\n"}) {
    told.clear();
    reply_first_with({http_reply("429 Too Many Requests", "", header)});
    int looks = 0;
    EXPECT_THAT([&] { fetch([&](std::int64_t, std::int64_t) { return told.empty() || ++looks < 3; }); },
                ThrowsMessage<Error>(HasSubstr("stopped")));
    EXPECT_THAT(told, ElementsAre(HasSubstr("again in 250 s")));
    EXPECT_EQ(requests().size(), 1);
  }
}

TEST_F(Download, GivesUpOnAServerThatStaysBusyOrAsksTooMuch) {
  reply_first_with(std::deque(6, http_reply("429 Too Many Requests", "", "Retry-After: 1\r\n")));
  EXPECT_THAT([&] { fetch(); }, ThrowsMessage<Error>(HasSubstr("stays busy")));
  EXPECT_EQ(requests().size(), 6);
  for (const std::string when : {"601", "Fri, 01 Jan 2100 00:00:00 GMT"}) {
    reply_first_with({http_reply("503 Service Unavailable", "", "Retry-After: " + when + "\r\n")});
    EXPECT_THAT([&] { fetch(); }, ThrowsMessage<Error>(HasSubstr("asks to try again in")));
    EXPECT_EQ(requests().size(), 1);
  }
}

TEST_F(Download, TheCommandSaysThatItWaitsAndCtrlCEndsThat) {
  reply_first_with({http_reply("429 Too Many Requests", "", "Retry-After: 500\r\n")});
  Process process({SACCADE_PROGRAM, "model", "fetch", "--model", "m"}, {}, folder.path());
  ASSERT_TRUE(comes_to_say(process, "asking again in 500 s"));
  process.signal(SIGINT);
  EXPECT_THAT(process.wait().err, HasSubstr("the download was stopped"));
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

TEST_F(Download, TheCommandAsksForEachNamedModelAndKeepsItApart) {
  const auto fetch_named = [&](const char* name) {
    return run({SACCADE_PROGRAM, "model", "fetch", name, "--model", "m"}, {}, folder.path());
  };
  cut_at = 5000;
  EXPECT_THAT(fetch_named("objects").err, HasSubstr("fetching again goes on from there"));
  EXPECT_THAT(requests().at(0), HasSubstr(" /facebook/detr-resnet-50/resolve/1d5f47b"));
  EXPECT_TRUE(std::filesystem::exists(folder / "m/detr-resnet-50/model.safetensors.part"));

  content.resize(faces_model.bytes);
  const Outcome forged = fetch_named("faces");
  EXPECT_EQ(forged.status, 1);
  EXPECT_THAT(forged.err, HasSubstr("its SHA-256 differs"));
  EXPECT_THAT(requests().at(0), HasSubstr(" /opencv/face_detection_yunet/resolve/3cc26e7"));
  EXPECT_TRUE(std::filesystem::is_empty(folder / "m/yunet-2023mar"));

  expect_refusal(fetch_named("yolo"), {"there is no model 'yolo'; the models are fovea, faces, objects"});
  EXPECT_THAT(requests(), ElementsAre());
}

TEST_F(Download, ThePlainCommandGoesOnWithoutTheModelForFaces) {
  if (!std::filesystem::exists(real_fovea)) GTEST_SKIP() << "there is no " << real_fovea;
  std::filesystem::create_directory(folder / "m");
  std::filesystem::create_symlink(real_fovea, folder / "m/model.safetensors");
  set_page(http_reply("404 Not Found", ""));
  const Outcome outcome = run({SACCADE_PROGRAM, "model", "fetch", "--model", "m"}, {}, folder.path());
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("model is already in m"), HasSubstr("going on without the model for faces")));
}

TEST_F(Download, TheModelForFacesArrivesWhereTheDetectorLooks) {
  if (!std::filesystem::exists(real_faces)) GTEST_SKIP() << "there is no " << real_faces;
  content = read_bytes(real_faces);
  const Words classes{"face"};
  const auto goes_on = [](std::int64_t, std::int64_t) { return true; };
  EXPECT_FALSE(has_models_for(classes, {}));
  EXPECT_TRUE(fetch_models_for(classes, {}, goes_on));
  EXPECT_TRUE(read_bytes(folder / ".cache/saccade/yunet-2023mar/face_detection_yunet_2023mar.onnx") == content);
  EXPECT_TRUE(has_models_for(classes, {}));
  EXPECT_FALSE(fetch_models_for(classes, {}, goes_on));
}

}  // namespace
}  // namespace saccade::test
