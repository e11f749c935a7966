#include "cli/graph_arguments.hpp"

#include "cli/log.hpp"
#include "graphs/graph.hpp"
#include "graphs/units.hpp"

namespace weir::cli {
namespace {

constexpr int most_threads = 4096;

}  // namespace

std::vector<Option> GraphArguments::options(std::vector<Option> more) {
  more.insert(more.begin(), {{"GRAPH", "", "A graph file, or the name of a shipped graph", &graph, true},
                             {"SETTINGS", "NAME=VALUE", "Sets a parameter, or binds a port to a file", &settings}});
  more.insert(
      more.end(),
      {{"--set", "BOX.PARAMETER=VALUE@AT", "Changes a live parameter at a firing (@48000) or a time (@1.5s)",
        &given.changes},
       {"--threads", "N", "At most N worker threads (default: the processors that it may use)", &given.threads},
       {"--granularity", "N", "At most N firings a call", &given.granularity},
       {"--latency", "TIME", "The budget from a live source to its sinks (default: 20ms)", &latency},
       {"--memory", "SIZE", "The limit on all queues together (default: 1GiB)", &memory},
       {"--map", "FILE", "A mapping: where each box runs", &given.mapping},
       {"--target", "KIND", "Puts every box but the host's I/O on a cortex-m4, hexagon, linux-arm64...", &given.target},
       {"--profile", "FILE", "Plans with the costs that weir profile measured", &given.profile}});
  return more;
}

Options GraphArguments::resolve() const {
  Options result = given;
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos || equals == 0)
      throw GraphError({}, "'" + setting + "' is not NAME=VALUE",
                       "write a parameter with no spaces, as in input=air.cu8");
    result.arguments.emplace_back(setting.substr(0, equals), setting.substr(equals + 1));
  }
  if (result.threads > most_threads) throw GraphError({}, "--threads is at most " + std::to_string(most_threads));
  if (!latency.empty()) result.latency = parse_duration(latency);
  if (!memory.empty()) result.memory = parse_size(memory);
  result.on_note = log_warning;
  return result;
}

FileGuard GraphArguments::files_of(const Flowgraph& flowgraph) const {
  FileGuard files = flowgraph.model().files;
  if (!given.mapping.empty()) files.reads(given.mapping, "--map");
  return files;
}

}  // namespace weir::cli
