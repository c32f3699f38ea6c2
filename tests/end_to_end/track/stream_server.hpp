#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <thread>

namespace saccade::test {

/// A TCP port on 127.0.0.1 that the system chose. It refuses connections until listen() is called.
class LoopbackPort {
 public:
  LoopbackPort();
  ~LoopbackPort();
  LoopbackPort(const LoopbackPort&) = delete;
  LoopbackPort& operator=(const LoopbackPort&) = delete;

  /// "127.0.0.1:PORT".
  [[nodiscard]] const std::string& address() const { return address_; }

  void listen() const;

  /// A connection, or -1 once close() has been called.
  [[nodiscard]] int accept() const;
  void close() const;

 private:
  int socket_;
  std::string address_;
};

/// Answers every HTTP request with the same bytes, or with what a function makes of its head.
class HttpServer {
 public:
  explicit HttpServer(const std::string& reply) : HttpServer([reply](const std::string&) { return reply; }) {}
  explicit HttpServer(std::function<std::string(const std::string&)> answer);
  ~HttpServer() { port_.close(); }

  [[nodiscard]] const std::string& address() const { return port_.address(); }

 private:
  LoopbackPort port_;
  std::jthread thread_;
};

/// ffmpeg can publish RTSP but cannot serve it. This takes one publisher and then one player, both over TCP, and
/// passes the packets on. Both must have gone before this does.
class RtspRelay {
 public:
  RtspRelay();
  ~RtspRelay() { port_.close(); }

  [[nodiscard]] const std::string& address() const { return port_.address(); }
  [[nodiscard]] bool has_publisher() const { return has_publisher_; }

 private:
  void serve();

  LoopbackPort port_;
  std::atomic<bool> has_publisher_ = false;
  std::jthread thread_;
};

}  // namespace saccade::test
