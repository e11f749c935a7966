#include "targets/host/plan_text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weir::host {
namespace {

using Row = std::vector<std::string>;

std::string table(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows)
    for (std::size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], row[c].size());
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t c = 0; c + 1 < row.size(); ++c) text += fmt::format("{:{}}  ", row[c], widths[c]);
    text += row.back() + "\n";
  }
  return text + "\n";
}

}  // namespace

std::string plan_text(const Graph& graph, const plan::Plan& plan) {
  double total = 0;
  for (const plan::BoxPlan& box : plan.boxes) total += box.load;
  std::vector<Row> boxes{{"box", "region", "repetitions", "granularity", "load", "placement"}};
  std::vector<Row> reasons{{"box", "replicated", "fused"}};
  for (std::size_t n = 0; n < graph.nodes.size(); ++n) {
    const plan::BoxPlan& box = plan.boxes[n];
    const auto& places = box.placement;
    boxes.push_back(
        {graph.nodes[n].name, std::to_string(box.region), box.repetitions,
         box.granularity > 0 ? std::to_string(box.granularity) : "-",
         fmt::format("{:.0f}%", total > 0 ? 100 * box.load / total : 0),
         places.size() > 2 ? places.front() + " to " + places.back() : fmt::to_string(fmt::join(places, " "))});
    reasons.push_back({graph.nodes[n].name, box.replication, box.fusion});
  }
  std::vector<Row> buffers{{"queue to", "tokens", "bytes", "on"}};
  for (const plan::Buffer& buffer : plan.buffers())
    buffers.push_back({buffer.input, std::to_string(buffer.tokens), std::to_string(buffer.bytes),
                       buffer.part + (buffer.shared ? ", mostly bypassed for shared memory" : "")});

  const plan::Forecast& forecast = plan.forecast;
  return table(boxes) + table(reasons) + table(buffers) +
         table({{"threads", std::to_string(plan.threads)},
                {"memory", fmt::format("{} bytes of queues on the host", plan.bytes_on(0))},
                {"critical path", fmt::to_string(fmt::join(forecast.critical_path, " -> "))},
                {"bottleneck", forecast.bottleneck.empty() ? "none on the host"
                                                           : forecast.bottleneck + ", on " + forecast.bottleneck_part},
                {"throughput",
                 fmt::format("{:.4g} million source tokens a second, predicted", forecast.throughput / 1e6)},
                {"latency", fmt::format("{:.3g} ms, predicted", forecast.latency * 1e3)}});
}

}  // namespace weir::host
