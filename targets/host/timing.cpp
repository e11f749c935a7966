#include "targets/host/timing.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "graphs/number.hpp"
#include "targets/host/processor.hpp"
#include "targets/host/seal.hpp"

namespace weir::host {
namespace {

constexpr int most_firings = 256;
constexpr int64 long_enough = 20'000;  ///< Nanoseconds of one call.
constexpr int microseconds_for_all = 50'000;
/// Nanoseconds for each byte that a box moves. A lighter box is left to the planner's guess, so its plan never varies.
constexpr double heavy_byte_cost = 0.25;

bool is_worth_timing(const Graph& graph, const GraphNode& node) {
  const auto is_fixed = [](const GraphPort& port) { return port.flow == Flow::fixed; };
  return graph.headers.contains(node.kind) && node.conduct.cost == 0 && !node.conduct.host_only && !node.conduct.live &&
         !node.conduct.uses_workers && !node.outputs.empty() && (!node.inputs.empty() || node.box.type().independent) &&
         std::ranges::all_of(node.inputs, is_fixed) && std::ranges::all_of(node.outputs, is_fixed);
}

/// Small positive numbers, which few formulas mind.
void make_up(byte* tokens, std::size_t bytes, Element element) {
  const bool is_real = element == Element::f32 || element == Element::f64 || element == Element::complex;
  const std::size_t step = element == Element::record || element == Element::any ? bytes : TokenType{element}.bytes();
  for (std::size_t at = 0; at < bytes; at += step)
    store_number(Number::of(is_real ? static_cast<double>(at / step * 5 % 7 + 1) / 8 : 1), element, tokens + at);
}

/// Keeps `cost` up to date, since the time may run out in any call.
void time_box(const GraphNode& node, volatile double& cost) {
  BoxInstance instance = node.box.clone();
  double bytes_a_firing = 0;
  for (const auto* side : {&node.inputs, &node.outputs})
    for (const GraphPort& port : *side) bytes_a_firing += 1.0 * port.options.rate * port.stream.token.bytes();
  const int most = static_cast<int>(std::clamp<double>((1 << 16) / bytes_a_firing, 1, most_firings));

  std::vector<std::shared_ptr<byte>> memory;
  for (const auto* side : {&node.inputs, &node.outputs}) {
    const std::vector<Port*> ports = instance.ports(side == &node.inputs ? Member::Role::input : Member::Role::output);
    for (std::size_t p = 0; p < ports.size(); ++p) {
      const Port& port = *ports[p];
      const TokenType& token = (*side)[p].stream.token;
      const int64 tokens = int64{most} * port.rate + port.history + max(port.lookahead, 0) + port.initial;
      byte* start = memory.emplace_back(allocate_zeros(tokens * token.bytes())).get();
      if (side == &node.inputs && token.list_bound == 0) make_up(start, tokens * token.bytes(), token.element);
      port.call.data = start + port.history * token.bytes();
    }
  }

  Context context{.nanoseconds = nanoseconds};
  Box& box = instance.box();
  const BoxCode& code = *instance.type().code;
  box.weir_call = {.context = &context};
  if (code.reset != nullptr) code.reset(&box);
  const auto time_call = [&] {
    const int64 start = nanoseconds();
    if (box.weir_call.signals == 0) code.apply(&box);
    box.weir_call.position += box.granularity;
    return nanoseconds() - start;
  };
  cost = microseconds_for_all * 1e3;
  for (box.granularity = 1;; box.granularity = min(box.granularity * 16, most)) {
    int64 quickest = endless;
    for (int call = 0; call < 3; ++call)
      cost = static_cast<double>(quickest = min(quickest, time_call())) / box.granularity;
    if (quickest >= long_enough || box.granularity == most) break;
  }
  if (box.weir_call.signals != 0 || cost < heavy_byte_cost * bytes_a_firing) cost = 0;
}

}  // namespace

std::map<std::string, double> time_heavy_boxes(const Graph& graph) {
  std::vector<const GraphNode*> nodes;
  for (const GraphNode& node : graph.nodes)
    if (is_worth_timing(graph, node)) nodes.push_back(&node);
  if (nodes.empty()) return {};
  const std::size_t bytes = nodes.size() * sizeof(double);
  void* shared = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return {};
  auto* costs = static_cast<volatile double*>(shared);

  const pid_t child = fork();
  if (child == 0) {
    const FloatingPointMode mode;
    try {
      if (seal_off(shared, microseconds_for_all))
        for (std::size_t n = 0; n < nodes.size(); ++n) time_box(*nodes[n], costs[n]);
    } catch (...) {
      _exit(1);
    }
    _exit(0);
  }
  int status = 0;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  // A box that never returned from its first call was either slow or broken.
  const bool timed_out = WIFSIGNALED(status) && (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM);
  std::map<std::string, double> heavy;
  for (std::size_t n = 0; n < nodes.size(); ++n)
    if (const double cost = costs[n]; cost > 0 && (timed_out || cost != microseconds_for_all * 1e3))
      heavy[nodes[n]->name] = cost;
  munmap(shared, bytes);
  return heavy;
}

}  // namespace weir::host
