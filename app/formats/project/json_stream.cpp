#include "formats/project/json_stream.hpp"

#include <fmt/format.h>

#include "formats/project/json_fields.hpp"

namespace saccade::project {
namespace {

constexpr int max_values_held = 10'000;

class PlanReader final : public Json::json_sax_t {
 public:
  PlanReader(std::string_view text, const JsonPlan& plan, std::span<const char* const> until, Json& top)
      : text_(text), plan_(plan), until_(until), top_(top) {}

  bool null() override { return add_plain(nullptr); }
  bool boolean(bool value) override { return add_plain(value); }
  bool number_integer(number_integer_t value) override { return add_plain(value); }
  bool number_unsigned(number_unsigned_t value) override { return add_plain(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add_plain(value); }
  bool string(string_t& value) override { return add_plain(value); }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return enter(Json::value_t::object); }
  bool start_array(std::size_t /*size*/) override { return enter(Json::value_t::array); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    key_ = name;
    const auto is_read = [this](const char* wanted) { return top_.contains(wanted); };
    return until_.empty() || levels_.size() > 1 || !std::ranges::all_of(until_, is_read);
  }

  bool parse_error(std::size_t byte, const std::string& /*token*/, const Json::exception& error) override {
    if (dynamic_cast<const Json::out_of_range*>(&error)) throw InputError("it has a number that is too large");
    throw InputError(fmt::format("its JSON {} on line {}", byte > text_.size() ? "stops short" : "has an error",
                                 1 + std::ranges::count(text_.substr(0, byte - 1), '\n')));
  }

 private:
  /// A list or an object that has not ended yet.
  struct Level {
    Json* value;
    std::string_view path;
    const JsonPlan::mapped_type* take;  ///< Null if its items are kept.
    int held_before_items;
  };

  Json& add(Json value) {
    if (++held_ > max_values_held) throw InputError(fmt::format("an entry has over {} values", max_values_held));
    if (levels_.empty()) return top_ = std::move(value);
    Json& parent = *levels_.back().value;
    return parent.is_array() ? parent.emplace_back(std::move(value)) : parent[key_] = std::move(value);
  }

  bool add_plain(const auto& value) {
    if (skipped_levels_ > 0) return true;
    add(value);
    return hand_over();
  }

  bool enter(Json::value_t kind) {
    if (skipped_levels_ > 0) return skip();
    Json& value = add(kind);
    if (levels_.empty() && !value.is_object()) return skip();
    Level level{&value, levels_.empty() ? "" : levels_.back().path, nullptr, held_};
    if (!levels_.empty() && levels_.back().value->is_object()) {
      const auto entry = plan_.find(fmt::format("{}/{}", level.path, key_));
      if (entry == plan_.end() || key_.find('/') != std::string::npos) return skip();
      level.path = entry->first;
      if (entry->second && value.is_array()) level.take = &entry->second;
    }
    levels_.push_back(level);
    return true;
  }

  bool skip() {
    ++skipped_levels_;
    return true;
  }

  bool leave() {
    if (skipped_levels_ > 0) {
      --skipped_levels_;
      return true;
    }
    levels_.pop_back();
    return hand_over();
  }

  /// After a value has ended.
  bool hand_over() {
    if (levels_.empty() || levels_.back().take == nullptr) return true;
    const Level& list = levels_.back();
    (*list.take)(list.value->back());
    list.value->clear();
    held_ = list.held_before_items;
    return true;
  }

  std::string_view text_;
  const JsonPlan& plan_;
  std::span<const char* const> until_;
  Json& top_;
  std::vector<Level> levels_;
  std::size_t skipped_levels_ = 0;
  std::string key_;
  int held_ = 0;
};

}  // namespace

Json read_json(std::string_view text, const JsonPlan& plan, std::span<const char* const> until) {
  Json top;
  PlanReader reader(text, plan, until, top);
  Json::sax_parse(text, &reader);
  return top;
}

}  // namespace saccade::project
