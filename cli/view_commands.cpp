// draw and report: the commands that make a picture or a page.
#include <filesystem>

#include "cli/commands.hpp"
#include "cli/graph_arguments.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "primitives/io/origin.hpp"
#include "primitives/io/system/file.hpp"
#include "targets/host/json_files.hpp"
#include "targets/views/draw.hpp"
#include "targets/views/page.hpp"

namespace weir::cli {
namespace {

std::string read_file(const std::string& path) {
  constexpr std::size_t most_bytes = 1 << 29;
  constexpr std::size_t piece_bytes = 1 << 20;
  const auto file = io::File::to_read(path);
  std::string text;
  for (std::string piece; !(piece = file->take(piece_bytes)).empty(); text += piece)
    if (text.size() > most_bytes) throw GraphError({}, path + " is past the limit of 512 MiB");
  return text;
}

struct DrawArguments : GraphArguments {
  std::string output;
  std::string stall;
  bool all = false;

  int run() {
    const std::string format = output == "-" ? "dot" : io::format_of(output, "");
    if (!output.empty() && format != "svg" && format != "png" && format != "dot")
      throw GraphError({}, output + " must end in .svg, .png or .dot");
    const Flowgraph flowgraph = load();
    host::Outline outline = host::outline_of(flowgraph.model(), flowgraph.plan());
    const std::string path = output.empty() ? outline.name + "_graph.svg" : output;
    FileGuard files = files_of(flowgraph);
    if (!stall.empty()) {
      files.reads(stall, "--stall");
      outline.add_results(host::read_stall(read_file(stall), stall));
    }
    if (path != "-") files.writes(path, "-o");
    write_file(path, views::draw(outline, {.format = output.empty() ? "svg" : format, .whole_families = all}));
    if (output.empty()) log_info("wrote " + path);
    return done;
  }
};

}  // namespace

Command draw_command() {
  const auto arguments = std::make_shared<DrawArguments>();
  return {"draw", "Draws a graph, with its types, rates and placement",
          "Examples:\n"
          "  weir draw demo -o demo.png\n"
          "  weir run loop.yaml --summary stall.json; weir draw loop.yaml --stall stall.json -o stall.svg",
          arguments->options({
              {"-o,--output", "FILE", "A .svg, .png or .dot file (default: GRAPH_graph.svg)", &arguments->output},
              {"--stall", "FILE", "Marks the deadlock in this file from weir run --summary", &arguments->stall},
              {"--all", "", "Draws every member of a large family", &arguments->all},
          }),
          [arguments] { return arguments->run(); }};
}

Command report_command() {
  struct Arguments {
    std::string trace;
    std::string output;
  };
  const auto arguments = std::make_shared<Arguments>();
  return {"report",
          "Makes one web page of a trace: the timeline, queues, waits and bottleneck",
          "Example:\n  weir run demo --trace demo.json\n  weir report demo.json",
          {{"TRACE", "", "A file from weir run --trace", &arguments->trace, true},
           {"-o,--output", "FILE", "The page (default: the trace's name, with .html)", &arguments->output}},
          [arguments] {
            const auto& [trace, output] = *arguments;
            const std::string beside =
                trace == "-" ? "-" : std::filesystem::path(trace).replace_extension("html").string();
            const std::string path = output.empty() ? beside : output;
            FileGuard files;
            files.reads(trace, "weir report");
            files.writes(path, "-o");
            write_file(path, views::make_report(read_file(trace), trace));
            if (output.empty() && path != "-") log_info("wrote " + path);
            return done;
          }};
}

}  // namespace weir::cli
