// A summary in words.
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <weir/summary.hpp>

namespace weir {

const BoxSummary& Summary::box(const std::string& name) const {
  const auto found = std::ranges::find(boxes, name, &BoxSummary::name);
  if (found == boxes.end()) throw std::out_of_range("the graph has no box named " + name);
  return *found;
}

std::vector<std::string> Summary::remarks() const {
  std::vector<std::string> lines = missed_changes;
  lines.reserve(lines.size() + leftover.size() + cut_short.size());
  for (const auto& [input, tokens] : leftover)
    lines.push_back(
        fmt::format("{}: {} token{} left over, too few for a firing", input, tokens, tokens == 1 ? "" : "s"));
  for (const auto& [input, tokens] : too_late)
    lines.push_back(
        fmt::format("{}: {} token{} pushed after the stop", input, tokens, tokens == 1 ? " was" : "s were"));
  for (const auto& [source, input] : cut_short)
    lines.push_back(
        fmt::format("{} was cut short: it had more for {}, but another input of that box ended first", source, input));
  return lines;
}

std::string Summary::statistics() const {
  std::size_t width = 5;
  double busy = 0;
  for (const BoxSummary& each : boxes) busy += each.seconds;
  for (const BoxSummary& each : boxes) width = std::max(width, each.name.size());
  for (const QueueSummary& each : queues) width = std::max(width, each.input.size());
  std::vector<BoxSummary> by_time = boxes;
  std::ranges::stable_sort(by_time, std::greater(), &BoxSummary::seconds);

  std::string text = fmt::format("{:{}}  {:>6}  {:>14}  {:>12}  {:>10}  ran on\n", "box", width, "time", "firings",
                                 "calls", "ns/firing");
  for (const BoxSummary& each : by_time) {
    std::string places;
    for (const std::string& place : each.ran_on) places += " " + place;
    text += fmt::format("{:{}}  {:5.1f}%  {:14}  {:12}  {:10.3g} {}\n", each.name, width,
                        busy > 0 ? 100 * each.seconds / busy : 0, each.firings, each.calls,
                        each.seconds * 1e9 / static_cast<double>(std::max<int64>(each.firings, 1)), places);
  }
  text += fmt::format("\n{:{}}  {:>10}  {:>10}\n", "queue", width, "high water", "capacity");
  for (const QueueSummary& each : queues)
    text += fmt::format("{:{}}  {:10}  {:10}\n", each.input, width, each.high_water, each.capacity);
  return text + fmt::format("\n{:.3f} s\n", seconds);
}

}  // namespace weir
