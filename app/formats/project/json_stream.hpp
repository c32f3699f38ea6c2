#pragma once

#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <string_view>

namespace saccade::project {

/// The lists and objects to read, by their keys from the top, such as "/results/rows". A list that has a function hands
/// it each item, and keeps none.
using JsonPlan = std::map<std::string, std::function<void(const nlohmann::json&)>>;

/// Reads JSON of any length in little memory, where a tree of all of it would take up to forty times its size. Returns
/// the top object, in which the lists and objects that are not in the plan are empty. With `until`, it stops once that
/// object has all those keys. Throws InputError.
nlohmann::json read_json(std::string_view text, const JsonPlan& plan, std::span<const char* const> until = {});

}  // namespace saccade::project
