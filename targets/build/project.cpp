#include "targets/build/project.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "graphs/text.hpp"
#include "targets/build/recipe.hpp"
#include "targets/build/tailoring.hpp"
#include "targets/codegen/library_source.hpp"
#include "targets/codegen/spelling.hpp"
#include "targets/host/resources.hpp"

namespace weir::build {
namespace {

namespace fs = std::filesystem;

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

/// One argument of a CMake command, which may start with a variable of ours.
std::string argument(std::string_view text, std::string_view start = "") {
  if (start.empty() && text.find_first_of(" \t\n\"\\$;#()[]") == std::string::npos) return std::string(text);
  std::string quoted = fmt::format("\"{}", start);
  for (const char letter : text)
    (quoted += std::string_view("\"\\$;").find(letter) != std::string::npos ? "\\" : "") += letter;
  return quoted + '"';
}

std::string arguments(const Words& words) {
  std::string text;
  for (const std::string& word : words) text += " " + argument(word);
  return text;
}

/// Where each file that a recipe used goes in the project, and the project's own text.
class Layout {
 public:
  Layout(const Recipe& recipe, std::string name, bool library)
      : recipe_(recipe), name_(std::move(name)), library_(library), weir_(host::resource_folder()) {
    std::vector<fs::path> users;
    const auto add = [&](const fs::path& file) { (is_weirs(file) ? files_ : users).push_back(file); };
    for (const fs::path& file : library ? recipe.graph_files : recipe.files)
      if (!is_within(file, "/usr/include") && !is_within(file, "/usr/lib") && !is_toolchains(file)) add(file);
    for (const fs::path& script : library ? std::vector<fs::path>() : recipe.linker_scripts) add(script);
    for (const fs::path& file : recipe.kind.files()) add(file);
    for (const fs::path& file : users) {
      if (users_root_.empty()) users_root_ = file.parent_path();
      while (!is_within(file, users_root_)) users_root_ = users_root_.parent_path();
      files_.push_back(file);
    }
  }

  const std::vector<fs::path>& files() const { return files_; }
  const fs::path& users_root() const { return users_root_; }

  /// By their place in the project.
  std::map<fs::path, std::string> copies() const {
    std::map<fs::path, std::string> copies{{"weir/LICENSE", toolchain::read_text(weir_ / "LICENSE")}};
    for (const fs::path& file : files_) copies[place_of(file)] = toolchain::read_text(file);
    const fs::path highway = fs::path(WEIR_HIGHWAY_FOLDER) / "hwy";
    if (recipe_.files.contains(highway / "highway.h"))
      for (const fs::path& folder : {highway, highway / "ops"})
        for (const auto& entry : fs::directory_iterator(folder))
          if (entry.is_regular_file())
            copies["weir/hwy" / entry.path().lexically_relative(highway)] = toolchain::read_text(entry);
    return copies;
  }

  std::string cmake_lists() const {
    std::string sources = "  " + name_ + ".cpp\n", properties;
    list_sources(recipe_.graph, sources, properties);
    if (!library_) list_sources(recipe_.platform, sources, properties);
    Words folders{".", "weir", "weir/core"};
    for (const fs::path& folder : recipe_.include_folders)
      folders.push_back(!users_root_.empty() && is_within(users_root_, folder) ? "weir/boxes" : place_of(folder));
    Words flags = recipe_.kind.compiler().flags;
    std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-std=") || flag == "-DWEIR_BOARD"; });

    std::string text = fmt::format(R"(# {2}
cmake_minimum_required(VERSION 3.20)
if(NOT DEFINED CMAKE_TOOLCHAIN_FILE AND CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  set(CMAKE_TOOLCHAIN_FILE "${{CMAKE_CURRENT_SOURCE_DIR}}/weir/cmake/toolchains/{1}.cmake")
endif()
project({0} LANGUAGES CXX)

{3}
{4})
target_include_directories({0} PUBLIC{5})
target_compile_features({0} PUBLIC cxx_std_20)
# The graphs of one firmware share a scheduler, which has what any of them needs.
if(NOT TARGET weir_needs)
  add_library(weir_needs INTERFACE)
endif()
set_property(TARGET weir_needs APPEND PROPERTY BITS {6})
target_compile_definitions({0} PUBLIC WEIR_BOARD "WEIR_NEEDS=$<JOIN:$<TARGET_PROPERTY:weir_needs,BITS>,|>")
target_compile_options({0} PRIVATE{7})
{8})",
                                   name_, recipe_.kind.name(), codegen::generated_mark,
                                   library_ ? "add_library(" + name_ + " STATIC" : "add_executable(" + name_, sources,
                                   arguments(folders), recipe_.needs, arguments(flags), properties);
    if (!recipe_.libraries.empty())
      text += fmt::format("target_link_libraries({} PUBLIC{})\n", name_, arguments(recipe_.libraries));
    return text + (library_ ? "" : link_settings());
  }

 private:
  bool is_weirs(const fs::path& file) const {
    return std::ranges::any_of(Words{"core", "primitives", "scheduler", "targets", "cmake"},
                               [&](const std::string& folder) { return is_within(file, weir_ / folder); });
  }
  /// A cross compiler's own headers lie beside its `bin`, in a folder for the target or in `lib`.
  bool is_toolchains(const fs::path& file) const {
    const fs::path compiler = fs::canonical(recipe_.kind.compiler().command.front());
    const fs::path prefix = compiler.parent_path().parent_path();
    const std::string program = recipe_.kind["COMPILER"].front();
    return is_within(file, prefix / "lib") || is_within(file, prefix / program.substr(0, program.rfind('-'))) ||
           is_within(file, WEIR_HIGHWAY_FOLDER "/hwy");
  }
  std::string place_of(const fs::path& file) const {
    if (is_weirs(file)) return "weir" / file.lexically_relative(weir_);
    return !users_root_.empty() && is_within(file, users_root_) ? "weir/boxes" / file.lexically_relative(users_root_)
                                                                : file;
  }

  void list_sources(const std::vector<toolchain::Source>& sources, std::string& list, std::string& properties) const {
    for (const toolchain::Source& source : sources) {
      if (source.text) continue;
      const std::string place = argument(place_of(source.path));
      list += fmt::format("  {}\n", place);
      Words flags = source.flags;
      if (source.path.extension() == ".c") {
        flags.emplace_back("-xc");
        properties += fmt::format("set_property(SOURCE {} PROPERTY LANGUAGE CXX)\n", place);
      }
      if (!flags.empty())
        properties += fmt::format("set_property(SOURCE {} PROPERTY COMPILE_OPTIONS{})\n", place, arguments(flags));
    }
  }

  std::string link_settings() const {
    std::string scripts;
    for (const fs::path& script : recipe_.linker_scripts)
      scripts += "\n  " + argument(place_of(script), "-T${CMAKE_CURRENT_SOURCE_DIR}/");
    return fmt::format("target_link_options({0} PRIVATE{1}{2})\nset_target_properties({0} PROPERTIES SUFFIX .elf)\n",
                       name_, arguments(recipe_.kind["LINK_FLAGS"]), scripts);
  }

  const Recipe& recipe_;
  std::string name_;
  bool library_;
  fs::path weir_;
  fs::path users_root_;
  std::vector<fs::path> files_;
};

/// Touches only what has changed, and nothing at all if a file of the user's own is in the way.
void write_files(const fs::path& folder, const std::map<fs::path, std::string>& files) {
  for (const auto& [place, text] : files) {
    const std::string present = toolchain::read_text(folder / place);
    if (!place.has_parent_path() && place.extension() != ".elf" && !present.empty() &&
        present.find(codegen::generated_mark) == std::string::npos)
      throw GraphError({},
                       fmt::format("{} was not written by weir build, so it is left alone", (folder / place).string()),
                       "give -o a folder of its own, and name that in add_subdirectory");
  }
  for (const auto& [place, text] : files) {
    fs::create_directories((folder / place).parent_path());
    if (toolchain::read_text(folder / place) != text) toolchain::write_text(folder / place, text);
  }
}

}  // namespace

Project write_project(const Flowgraph& flowgraph, const ProjectRequest& request) {
  const Graph& graph = flowgraph.model();
  const plan::Plan& plan = flowgraph.plan();
  const auto part = std::ranges::find_if(plan.parts, [](const plan::PartPlan& each) { return !each.nodes.empty(); });
  if (part == plan.parts.end()) throw GraphError({}, graph.name + " has no boxes to build");
  const Kind kind(flowgraph.mapping().targets[part->target].kind);
  // These would clash with CMake's own targets, or with names in the generated code.
  const std::string name = codegen::Names({"all", "clean", "help", "install", "test", "generated"}).make(graph.name);
  codegen::PartSource source = codegen::print_part(
      graph, plan, static_cast<int>(part - plan.parts.begin()),
      {.name_space = request.library ? name + "_graph" : "weir::board", .has_vectors = !kind.is_microcontroller()});
  const codegen::LibrarySource library = codegen::print_library(graph, *part, source, name + "_graph");

  // A library is linked once with the least main, to check it and to measure it.
  std::string trial = source.text();
  if (request.library) {
    source.includes.leave_out(library.includes);
    trial = fmt::format(
        "{0}{1}{2}#include \"targets/board/platform.hpp\"\n"
        "int weir::board::main() {{\n  {3}.start();\n  while ({3}.step()) {{}}\n  return 0;\n}}\n",
        library.header().erase(0, library.header().find("#include")), source.text(), library.definition,
        name + "_graph::graph");
  }
  Recipe recipe = recipe_for(kind, source, {{name + ".cpp", trial}});
  if (kind.is_microcontroller()) recipe.needs = needs_of(graph, plan, *part, source.has_firing_loop);
  add_platform(recipe, {.main = request.library ? "" : "targets/board/alone_main.cpp", .board = request.board}, false);
  const fs::path image = cook(recipe, name + ".elf");

  const Layout layout(recipe, name, request.library);
  std::map<fs::path, std::string> files = layout.copies();
  files["CMakeLists.txt"] = layout.cmake_lists();
  const std::string product = name + (request.library ? ".hpp" : ".elf");
  files[product] = request.library ? library.header(layout.users_root()) : toolchain::read_text(image);
  files[name + ".cpp"] = request.library ? source.text(layout.users_root(), product) + library.definition
                                         : source.text(layout.users_root());
  write_files(request.folder, files);
  if (!request.library) fs::permissions(request.folder / product, fs::status(image).permissions());
  return {name, kind.name(), request.folder / product, footprint_of(image), source.buffers, layout.files()};
}

std::string Project::report() const {
  int64 in_buffers = 0;
  std::vector<codegen::Allocation> sorted = buffers;
  std::ranges::sort(sorted, {},
                    [](const codegen::Allocation& buffer) { return std::pair(-buffer.bytes, buffer.name); });
  std::string list;
  for (const codegen::Allocation& buffer : sorted) {
    in_buffers += buffer.bytes;
    list += fmt::format("{:>10}  {}\n", buffer.bytes, buffer.name);
  }
  return fmt::format(
      "{} for {}: {}\nflash: {} bytes\nRAM: {} bytes, and the stack: {} in buffers, {} beyond them\nbuffers, in "
      "bytes:\n{}",
      name, kind, product.string(), footprint.flash, footprint.ram, in_buffers, footprint.ram - in_buffers, list);
}

}  // namespace weir::build
