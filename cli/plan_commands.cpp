// check, plan and profile: the commands that are about a graph's plan.
#include <system_error>

#include "cli/attend.hpp"
#include "cli/commands.hpp"
#include "cli/graph_arguments.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"

namespace weir::cli {

Command check_command() {
  const auto arguments = std::make_shared<GraphArguments>();
  return {"check", "Finds every error that can be found without running",
          "Example:\n  weir check fm_receiver input=air.cu8\nIt says nothing if all is well, and writes no file.",
          arguments->options(), [arguments] {
            arguments->given.time_boxes = false;
            const FileGuard files = arguments->files_of(arguments->load());
            try {
              files.require_writable();
            } catch (const std::system_error& error) {
              throw GraphError({}, std::string("cannot write ") + error.what());
            }
            return done;
          }};
}

Command plan_command() {
  struct Arguments : GraphArguments {
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  return {"plan", "Shows regions, granularity, buffers, placement and the bottleneck",
          "Examples:\n  weir plan demo\n  weir plan sketch.yaml --threads 64     with placeholder boxes, before the "
          "hardware exists",
          arguments->options({{"--json", "", "Prints JSON", &arguments->json}}), [arguments] {
            const Flowgraph graph = arguments->load();
            write_file("-", arguments->json ? graph.plan_json() : graph.plan_text());
            return done;
          }};
}

Command profile_command() {
  struct Arguments : GraphArguments {
    std::string output = "profile.json";
    int seconds = 0;
  };
  const auto arguments = std::make_shared<Arguments>();
  return {"profile", "Runs a graph, and measures its boxes and queues for later plans",
          "Example:\n  weir profile demo -o demo.json\n  weir run demo --profile demo.json",
          arguments->options(
              {{"-o,--output", "FILE", "Where to write the profile (default: profile.json)", &arguments->output},
               {"--seconds", "N", "Stops the sources after this long", &arguments->seconds}}),
          [arguments] {
            // On one thread, a box's time holds no waiting for another core's memory.
            if (arguments->given.threads == 0 && arguments->given.mapping.empty()) arguments->given.threads = 1;
            arguments->given.measure = true;
            Flowgraph graph = arguments->load();
            FileGuard files = arguments->files_of(graph);
            files.writes(arguments->output, "-o");
            files.require_writable();
            const Outcome outcome = attend(graph, arguments->seconds);
            if (outcome.status == failed) return outcome.status;
            log_report(outcome.summary.statistics());
            write_file(arguments->output, outcome.summary.profile());
            return outcome.status;
          }};
}

}  // namespace weir::cli
