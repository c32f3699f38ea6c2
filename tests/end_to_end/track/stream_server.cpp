#include "stream_server.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace saccade::test {
namespace {

std::string header_of(const std::string& request, const std::string& name) {
  const std::size_t at = request.find(name + ": ");
  if (at == std::string::npos) return "0";
  const std::size_t value = at + name.size() + 2;
  return request.substr(value, request.find('\r', value) - value);
}

/// A request up to its blank line, or nothing if the peer has gone.
std::string read_head(int peer) {
  std::string head;
  for (char letter = 0; !head.ends_with("\r\n\r\n"); head += letter) {
    if (recv(peer, &letter, 1, 0) != 1) return {};
  }
  return head;
}

/// Agrees to every request up to and including `last`. The publisher's `description` is what the player gets.
void converse(int peer, const std::string& last, std::string& description) {
  for (std::string request; !(request = read_head(peer)).empty();) {
    if (request.starts_with("ANNOUNCE")) {
      description.resize(std::stoul(header_of(request, "Content-Length")));
      recv(peer, description.data(), description.size(), MSG_WAITALL);
    }
    const std::string body = request.starts_with("DESCRIBE") ? description : "";
    const std::string reply = fmt::format(
        "RTSP/1.0 200 OK\r\nCSeq: {}\r\nSession: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n"
        "Content-Length: {}\r\n\r\n{}",
        header_of(request, "CSeq"), body.size(), body);
    send(peer, reply.data(), reply.size(), MSG_NOSIGNAL);
    if (request.starts_with(last)) return;
  }
}

}  // namespace

LoopbackPort::LoopbackPort() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in place{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof place;
  auto* any_place = reinterpret_cast<sockaddr*>(&place);
  // So that ffmpeg may listen here, while the system gives the port to nobody else.
  const int on = 1;
  setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  if (bind(socket_, any_place, size) != 0 || getsockname(socket_, any_place, &size) != 0) {
    throw std::runtime_error("cannot reserve a port on loopback");
  }
  address_ = fmt::format("127.0.0.1:{}", ntohs(place.sin_port));
}

LoopbackPort::~LoopbackPort() { ::close(socket_); }

void LoopbackPort::listen() const { ::listen(socket_, 2); }
int LoopbackPort::accept() const { return accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC); }
void LoopbackPort::close() const { shutdown(socket_, SHUT_RDWR); }

HttpServer::HttpServer(std::function<std::string(const std::string&)> answer) {
  port_.listen();
  thread_ = std::jthread([this, answer = std::move(answer)] {
    for (int client = -1; (client = port_.accept()) >= 0; ::close(client)) {
      const std::string reply = answer(read_head(client));
      send(client, reply.data(), reply.size(), MSG_NOSIGNAL);
    }
  });
}

RtspRelay::RtspRelay() {
  port_.listen();
  thread_ = std::jthread([this] { serve(); });
}

void RtspRelay::serve() {
  std::string description;
  const int publisher = port_.accept();
  converse(publisher, "RECORD", description);
  has_publisher_ = true;
  const int player = port_.accept();
  converse(player, "PLAY", description);
  std::array<char, 4096> bytes{};
  for (ssize_t count = 0; (count = recv(publisher, bytes.data(), bytes.size(), 0)) > 0;) {
    if (send(player, bytes.data(), count, MSG_NOSIGNAL) < 0) break;
  }
  ::close(player);
  ::close(publisher);
}

}  // namespace saccade::test
