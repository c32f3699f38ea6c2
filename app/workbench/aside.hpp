#pragma once

#include <chrono>
#include <future>
#include <utility>

#include "document/document.hpp"

namespace saccade::workbench {

/// As many rows as can be measured, reviewed or written while the person notices no wait.
inline constexpr int rows_at_once = 5000;

/// Has `read` go through a copy of the document: on a thread of its own, unless it is small.
template <class Read>
[[nodiscard]] auto read_aside(const project::Document& document, Read read) {
  std::int64_t rows = 0;
  for (const auto& [id, target] : document.targets) rows += target.rows.size();
  return std::async(rows > rows_at_once ? std::launch::async : std::launch::deferred, std::move(read), document);
}

/// Whether there is a result to get, with no wait to speak of.
template <class Result>
[[nodiscard]] bool is_at_hand(const std::future<Result>& result) {
  return result.valid() && result.wait_for(std::chrono::seconds(0)) != std::future_status::timeout;
}

}  // namespace saccade::workbench
