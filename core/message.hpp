#pragma once

#include <saccade/errors.hpp>
#include <string>
#include <variant>
#include <vector>

// Messages that name options. The command line spells an option as a flag, and Python as a keyword argument, so a
// message keeps them apart from its words.
namespace saccade {

struct Option {
  std::string flag;     ///< As on the command line, such as "--fovea".
  std::string value{};  ///< If the message is about one value of it.
};

/// The command or the call that downloads a model.
struct ModelFetch {
  std::string folder;  ///< Empty for the usual one.
  std::string name{};  ///< Empty for the fovea's.
};

/// Where to read on, for an interface that has a --help.
struct SeeHelp {};

/// One line for a person.
class Message {
 public:
  using Part = std::variant<std::string, Option, ModelFetch, SeeHelp>;

  Message() = default;
  /// Joins texts, options and other messages.
  template <class... Parts>
    requires((std::is_convertible_v<const Parts&, Part> || std::is_same_v<Parts, Message>) && ...)
  Message(const Parts&... parts) {  // NOLINT(*-explicit-constructor)
    (append(parts), ...);
  }

  [[nodiscard]] bool empty() const { return parts_.empty(); }
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }

  /// As the command line spells it.
  [[nodiscard]] std::string text() const;
  operator std::string() const { return text(); }  // NOLINT(*-explicit-constructor)

 private:
  template <class Piece>
  void append(const Piece& piece) {
    if constexpr (std::is_same_v<Piece, Message>) {
      parts_.insert(parts_.end(), piece.parts_.begin(), piece.parts_.end());
    } else {
      add_part(piece);
    }
  }
  /// Not inline, where GCC 14 warns of an overflow that cannot happen.
  void add_part(Part part);

  std::vector<Part> parts_;
};

/// The base, beside Error, of an exception whose what() is a Message's text.
struct HasMessage {
  Message message;

  explicit HasMessage(Message given) : message(std::move(given)) {}
  virtual ~HasMessage() = default;
};

template <class Base>
struct WithMessage : HasMessage, Base {
  template <class... Parts>
  explicit WithMessage(const Parts&... parts) : HasMessage(Message(parts...)), Base(message.text()) {}
};

/// An InputError that names an option.
using OptionError = WithMessage<InputError>;

/// The message of any exception. One without structure gives its what().
[[nodiscard]] Message message_of(const std::exception& error);

}  // namespace saccade
