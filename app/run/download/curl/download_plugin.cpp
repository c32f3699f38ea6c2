#include <curl/curl.h>
#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <string>

#include "io/plugin.hpp"
#include "run/download/transfer.hpp"

namespace {

/// The Hub gives the end of a rate limit in a header of its own, such as `RateLimit: "resolvers";r=0;t=55`.
std::int64_t asked_wait_s(CURL* curl) {
  curl_off_t seconds = 0;
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
  curl_header* limit = nullptr;
  if (seconds > 0 || curl_easy_header(curl, "RateLimit", 0, CURLH_HEADER, -1, &limit) != CURLHE_OK) return seconds;
  const char* reset = std::strstr(limit->value, "t=");
  return reset != nullptr && std::strstr(limit->value, "r=0") != nullptr ? std::strtoll(reset + 2, nullptr, 10) : 0;
}

/// The file of certificates to trust, or nothing for libcurl's own choice. That is fixed when libcurl is built, which
/// for a bundled one was on another distribution.
std::string authorities_file(CURL* curl) {
  // The curl program reads these, but its library does not. Proxies it takes from the environment by itself.
  for (const char* variable : {"CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
    if (const char* chosen = std::getenv(variable); chosen != nullptr && *chosen != 0) return chosen;
  }
  const char* usual = nullptr;
  curl_easy_getinfo(curl, CURLINFO_CAINFO, &usual);
  if (usual == nullptr || access(usual, R_OK) == 0) return {};
  Dl_info plugin{};
  dladdr(reinterpret_cast<void*>(&authorities_file), &plugin);
  const std::string bundled = std::filesystem::path(plugin.dli_fname).replace_filename("authorities.pem");
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem", bundled.c_str()}) {
    if (access(file, R_OK) == 0) return file;
  }
  return {};
}

}  // namespace

SACCADE_PLUGIN_EXPORT saccade::Transfer saccade_transfer;

void saccade_transfer(const std::string& url, const std::string& token, std::int64_t start, std::FILE* file,
                      const std::function<bool(std::int64_t)>& goes_on, saccade::TransferResult& result) {
  const curl_xferinfo_callback report = [](void* context, curl_off_t, curl_off_t done, curl_off_t, curl_off_t) {
    return (*static_cast<const std::function<bool(std::int64_t)>*>(context))(done) ? 0 : 1;
  };
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  if (!curl) throw std::bad_alloc();
  std::array<char, CURL_ERROR_SIZE> cause{};
  const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(curl.get(), option, value); };
  constexpr long patience_s = 30;
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_USERAGENT, "saccade");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, 10L);
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, patience_s);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, patience_s);
  set(CURLOPT_RESUME_FROM_LARGE, curl_off_t{start});
  set(CURLOPT_WRITEDATA, file);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_XFERINFOFUNCTION, report);
  set(CURLOPT_XFERINFODATA, &goes_on);
  set(CURLOPT_ERRORBUFFER, cause.data());
  if (!token.empty()) {
    set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    set(CURLOPT_XOAUTH2_BEARER, token.c_str());
  }
  if (const std::string trusted = authorities_file(curl.get()); !trusted.empty()) set(CURLOPT_CAINFO, trusted.c_str());

  using enum saccade::TransferResult::Status;
  const CURLcode status = curl_easy_perform(curl.get());
  result = {failed, cause[0] != 0 ? cause.data() : curl_easy_strerror(status)};
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &result.http_status);
  result.wait_s = asked_wait_s(curl.get());
  if (status == CURLE_OK) result.status = done;
  if (status == CURLE_ABORTED_BY_CALLBACK) result.status = stopped;
  if (status == CURLE_RANGE_ERROR) result.status = cannot_resume;
  if (status == CURLE_WRITE_ERROR) result.status = cannot_write;
}
