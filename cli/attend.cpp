#include "cli/attend.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <chrono>
#include <csignal>

#include "cli/command.hpp"
#include "cli/log.hpp"
#include "graphs/graph.hpp"
#include "targets/host/crash.hpp"

namespace weir::cli {
namespace {

void draw_progress(double done, double seconds) {
  constexpr int width = 40;
  const int filled = static_cast<int>(done * width);
  fmt::print(stderr, "\r[{:#<{}}{:.<{}}] {:3.0f}%  {:.0f} s left\033[K", "", filled, "", width - filled, done * 100,
             seconds * (1 - done) / done);
}

bool is_ignored(int signal) {
  struct sigaction action = {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

void require_bound_ports(const Graph& graph) {
  for (const GraphNode& node : graph.nodes)
    if (node.role != GraphNode::Role::box)
      throw GraphError(node.declared_at, fmt::format("the port {} is bound to no file", node.name),
                       fmt::format("add {}=FILE to the command line", node.name));
}

}  // namespace

Outcome attend(Flowgraph& graph, double seconds) {
  require_bound_ports(graph.model());
  graph.connect();  // Until the signals are caught, Ctrl-C ends a slow build or login at once.
  host::report_crashes();
  boost::asio::io_context events(1);
  boost::asio::signal_set signals(events, SIGINT, SIGTERM);
  if (!is_ignored(SIGHUP)) signals.add(SIGHUP);  // The terminal has gone; nohup says to go on.
  int caught = 0;
  signals.async_wait([&](const boost::system::error_code&, int signal) {
    caught = signal;
    graph.stop();
    // A second Ctrl-C ends the process, even if a box never returns.
    signals.remove(SIGINT);
  });
  const auto keep_waiting = boost::asio::make_work_guard(events);
  const auto began = std::chrono::steady_clock::now();
  graph.start([&events] { events.stop(); });

  const bool shows_progress = isatty(STDERR_FILENO) != 0;
  bool drawn = false;
  while (!events.stopped()) {
    events.run_for(std::chrono::milliseconds(shows_progress || seconds > 0 ? 200 : 60'000));
    const double elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    if (seconds > 0 && elapsed > seconds) graph.stop();
    if (const double done = graph.progress(); shows_progress && elapsed > 1 && done > 0) {
      draw_progress(done, elapsed);
      drawn = true;
    }
  }
  if (drawn) fmt::print(stderr, "\r\033[K");

  try {
    Summary summary = graph.wait();
    for (const std::string& remark : summary.remarks()) log_warning(remark);
    return {std::move(summary), caught == 0 ? done : 128 + caught};
  } catch (const RunError& error) {
    log_error(error.what());
    return {error.summary, caught == 0 ? failed : 128 + caught};
  }
}

}  // namespace weir::cli
