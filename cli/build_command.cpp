#include <set>

#include "cli/commands.hpp"
#include "cli/graph_arguments.hpp"
#include "cli/output.hpp"
#include "targets/build/project.hpp"

namespace weir::cli {

namespace {

std::string list_inputs(const FileGuard& files, const build::Project& project) {
  std::set<std::filesystem::path> paths(project.originals.begin(), project.originals.end());
  for (const std::string& path : files.inputs()) paths.insert(std::filesystem::weakly_canonical(path));
  std::string lines;
  for (const std::filesystem::path& path : paths) lines += path.string() + "\n";
  return lines;
}

}  // namespace

Command build_command() {
  struct Arguments : GraphArguments {
    std::string folder;
    std::string board;
    std::string depends;
    bool library = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  return {"build", "Makes a self-contained program, or a library for existing firmware",
          "Examples:\n"
          "  weir build meter.yaml --target cortex-m4 -o meter\n"
          "  weir build meter.yaml --target cortex-m55 --library -o firmware/meter\n"
          "It reports flash, RAM and each buffer.",
          arguments->options({
              {"-o,--output", "DIR", "The folder for the CMake project and its image", &arguments->folder, true},
              {"--library", "", "Sources and a CMake target with no main or start-up code", &arguments->library},
              {"--depends", "FILE", "Lists the files that the result was made from, for a build system",
               &arguments->depends},
              {"--board", "DIR", "A Cortex-M board's memory.ld and sources (default: QEMU's)", &arguments->board},
          }),
          [arguments] {
            arguments->given.form = arguments->library ? Form::library : Form::program;
            const Flowgraph graph = arguments->load();
            FileGuard files = arguments->files_of(graph);
            if (!arguments->depends.empty()) files.writes(arguments->depends, "--depends");
            const build::Project project =
                build::write_project(graph, {arguments->folder, arguments->library, arguments->board});
            write_file("-", project.report());
            if (!arguments->depends.empty()) write_file(arguments->depends, list_inputs(files, project));
            return done;
          }};
}

}  // namespace weir::cli
