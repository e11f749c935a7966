#include "cli/attend.hpp"
#include "cli/commands.hpp"
#include "cli/graph_arguments.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "graphs/graph.hpp"
#include "labs/page.hpp"
#include "labs/session.hpp"
#include "labs/terminal.hpp"
#include "scheduler/tasks/task_graph.hpp"
#include "targets/deploy/detach.hpp"
#include "targets/deploy/ranks.hpp"
#include "targets/views/live_page.hpp"

namespace weir::cli {
namespace {

void announce(const std::string& url) { log_info("the page is at " + url); }

struct RunArguments : GraphArguments {
  std::string summary;
  std::string trace;
  std::string task_graph;
  std::string record;
  bool verify = false;
  bool serve = false;
  int port = 0;

  int run() {
    if (port > 0 && (!serve || port > UINT16_MAX))
      throw GraphError({}, "--port goes with --serve, and is at most 65535");
    if (serve && !verify && given.replay.empty()) given.live = {"*"};
    given.record = !record.empty();
    given.trace = !trace.empty();
    TaskGraph tasks;
    if (!task_graph.empty()) given.task_graph = &tasks;
    Flowgraph flowgraph = load();
    if (deploy::serve_as_rank(flowgraph.mapping())) return done;
    FileGuard files = files_of(flowgraph);
    if (!given.profile.empty()) files.reads(given.profile, "--profile");
    for (const auto& [path, option] :
         {std::pair{&summary, "--summary"}, {&trace, "--trace"}, {&record, "--record"}, {&task_graph, "--task-graph"}})
      if (!path->empty()) files.writes(*path, option);
    files.require_writable();
    if (labs::box_under_study(flowgraph.model()) != nullptr && summary.empty() && trace.empty())
      return serve ? labs::serve(flowgraph, given.granularity, port, announce)
                   : labs::play(flowgraph.model(), given.granularity);
    if (verify) flowgraph.keep_tokens();
    std::optional<views::LivePage> page;
    if (serve) announce(page.emplace(flowgraph, port).url());
    const Outcome outcome = attend(flowgraph);
    if (page && !page->was_opened() && outcome.status == done)
      log_warning("the run ended before its page was opened; a pace box plays a recording in real time");
    if (given.measure) log_report(outcome.summary.statistics());
    if (!summary.empty()) write_file(summary, outcome.summary.json());
    if (given.record) write_file(record, flowgraph.recording());
    if (!trace.empty()) write_file(trace, flowgraph.trace());
    if (!task_graph.empty()) write_file(task_graph, tasks.dot());
    if (verify && outcome.status != failed) log_info(flowgraph.verify());
    return outcome.status;
  }
};

Command command_that_runs(const std::shared_ptr<RunArguments>& arguments) {
  return {
      "run", "Runs a graph",
      "Examples:\n"
      "  weir run adsb input=air.cu8 rate=2e6\n"
      "  weir run echo.yaml gain=0.5 --stats\n"
      "Standard output carries only what the graph writes. Ctrl-C stops the sources and lets the rest drain.",
      arguments->options({
          {"--compile", "", "Compiles and caches this graph's own code, with fusion", &arguments->given.compile},
          {"--summary", "FILE", "Writes each box's firings, calls and place as JSON", &arguments->summary},
          {"--serve", "", "Serves a page on this machine, with the live graph, a scope and sliders", &arguments->serve},
          {"--port", "N", "The page's port (default: any free one)", &arguments->port},
          {"--probe", "BOX.PORT=FILE", "Copies a stream to a file, or to a picture: spectrum:FILE.svg",
           &arguments->given.probes},
          {"--trace", "FILE", "Writes calls, queue depths and waits as JSON for Perfetto", &arguments->trace},
          {"--task-graph", "FILE", "Writes the tasks of boxes, and what each waited for, as DOT",
           &arguments->task_graph},
          {"--record", "FILE", "Writes what timing decided: merges, and changes made at once", &arguments->record},
          {"--replay", "FILE", "Repeats a recorded run exactly", &arguments->given.replay},
          {"--stats", "", "Prints each box's share of the time and each queue's high-water mark",
           &arguments->given.measure},
          {"--verify", "", "Then tries each box on the same tokens under other schedules, and names any that differs",
           &arguments->verify},
          {"--pin", "", "Keeps each thread on one processor", &arguments->given.pin},
          {"--priority", "N", "Runs the threads at this real-time priority, from 1 to 99", &arguments->given.priority},
      }),
      [arguments] { return arguments->run(); }};
}

}  // namespace

Command run_command() { return command_that_runs(std::make_shared<RunArguments>()); }

Command deploy_command() {
  struct Arguments : RunArguments {
    bool detach = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  std::vector<Option> options = command_that_runs(arguments).options;
  options.push_back(
      {"--detach", "", "Leaves the whole graph running on one Linux board, as a systemd unit", &arguments->detach});
  return {"deploy", "Builds each part, puts it on its board and runs the whole",
          "Examples:\n"
          "  weir deploy meter.yaml --map bench.yaml\n"
          "  weir deploy beacon.yaml --map pi.yaml --detach\n"
          "  mpirun -n 3 weir deploy meter.yaml --map cluster.yaml\n"
          "It is weir run, after the mapping's flash: commands. The parts' logs go to standard error.",
          std::move(options), [arguments]() -> int {
            if (arguments->given.mapping.empty() && arguments->given.target.empty())
              throw GraphError({}, "say where the graph goes, with --map FILE");
            arguments->given.flash = true;
            arguments->given.on_progress = log_info;
            if (!arguments->detach) return arguments->run();
            arguments->given.form = Form::program;
            log_info(deploy::detach(arguments->load(), log_warning));
            return done;
          }};
}

}  // namespace weir::cli
