// The arguments of every command that loads a graph.
#pragma once

#include <weir/graph.hpp>

#include "cli/command.hpp"
#include "graphs/file_guard.hpp"

namespace weir::cli {

struct GraphArguments {
  std::string graph;
  std::vector<std::string> settings;
  std::string latency;
  std::string memory;
  Options given{.time_boxes = true, .live = {}};

  /// The graph and its parameters, then `more`, then the options that shape a plan.
  std::vector<Option> options(std::vector<Option> more = {});
  /// The options for the library, from what was parsed.
  Options resolve() const;
  Flowgraph load() const { return Flowgraph::load(graph, resolve()); }
  /// What the graph reads and writes, and the mapping: the command's own outputs are checked against these.
  FileGuard files_of(const Flowgraph& flowgraph) const;
};

}  // namespace weir::cli
