// What users' boxes cost, where they do not say.
#pragma once

#include <map>

#include "graphs/graph.hpp"

namespace weir::host {

/// Nanoseconds a firing, by name, for the boxes from `use:` that state no cost and turn out to be heavy. They are tried
/// on made-up tokens in a sealed child process, so that a crash, a hang or a side effect comes to nothing.
std::map<std::string, double> time_heavy_boxes(const Graph& graph);

}  // namespace weir::host
