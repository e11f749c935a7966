// A lab's graph in a browser: its buttons, its queues and the steps so far.
#pragma once

#include <functional>
#include <weir/graph.hpp>

namespace weir::labs {

/// Serves a graph that has a box under study until a signal ends the process, having told `announce` the address.
/// Throws std::runtime_error if the box crashes or does not return.
int serve(const Flowgraph& graph, int granularity, int port, const std::function<void(const std::string&)>& announce);

}  // namespace weir::labs
