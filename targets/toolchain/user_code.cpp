#include "targets/toolchain/user_code.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "graphs/text.hpp"
#include "graphs/yaml.hpp"
#include "targets/toolchain/compiler.hpp"
#include "targets/toolchain/process.hpp"

namespace weir::toolchain {
namespace {

namespace fs = std::filesystem;

constexpr const char* box_lister = R"(#include <weir/box.hpp>
extern "C" {
[[gnu::weak, gnu::visibility("hidden")]] extern const weir::BoxKind* const __start_weir_boxes[];
[[gnu::weak, gnu::visibility("hidden")]] extern const weir::BoxKind* const __stop_weir_boxes[];
[[gnu::visibility("default")]] void weir_list_boxes(weir::Span<const weir::BoxKind* const>* boxes) {
  *boxes = {__start_weir_boxes, static_cast<int>(__stop_weir_boxes - __start_weir_boxes)};
}
}
)";

/// The place that a line of a compiler's output starts with, if it is in one of the user's files.
std::optional<Location> user_place(std::string_view line, const HeaderUse& use, const fs::path& resources) {
  const std::vector<std::string_view> parts = split(line, ":");
  Location at;
  if (parts.size() < 4 || std::from_chars(parts[1].begin(), parts[1].end(), at.line).ec != std::errc()) return {};
  std::from_chars(parts[2].begin(), parts[2].end(), at.column);
  const std::string path(parts[0]);
  const bool ours = path.starts_with((resources / "core/").string()) || path.starts_with("/usr/include/");
  if (ours || !fs::is_regular_file(path)) return {};
  at.file =
      std::make_shared<SourceFile>(SourceFile{fs::absolute(use.header) == path ? use.header : path, read_text(path)});
  return at;
}

/// Help for the slips that the compiler's own words leave unclear. All of an entry's signs must be in its output.
std::string advice_on(std::string_view output) {
  struct Slip {
    std::vector<std::string_view> signs;
    const char* advice;
  };
  const Slip slips[] = {{{"a token is float, complex"},
                         "ports, Tables and a record's fields take those types: use int or int64 for unsigned"},
                        {{"?:", "weir::Box::Param<"}, "in a ?: expression, write *name for a Param's value"},
                        {{"conditional expression", "Param<"}, "in a ?: expression, write *name for a Param's value"},
                        {{"no matching function", "weir::Box::Param<"},
                         "a function template cannot see through a Param: write *name for its value"},
                        {{"is ambiguous", "weir::Box::Param<"}, "write *name for a Param's value"},
                        {{"no matching function", "put<"},
                         "a function template cannot see through a port: write port.data() for a plain pointer"},
                        {{"is ambiguous", "weir::m"}, "weir has min and max too: write std::min or std::max"},
                        {{"in definition of macro", "WEIR_BOX", "::"},
                         "put WEIR_BOX(name) inside the box's namespace, with the bare name"}};
  for (const Slip& slip : slips)
    if (std::ranges::all_of(slip.signs,
                            [&](std::string_view sign) { return output.find(sign) != std::string_view::npos; }))
      return fmt::format("; {}", slip.advice);
  return "";
}

/// Leads with the first error, at the user's line that caused it even where it shows inside Weir's headers.
GraphError explain(const BuildError& error, const HeaderUse& use, const fs::path& resources) {
  if (error.output.empty()) return {use.at, fmt::format("cannot compile {}: {}", use.header, error.what())};
  constexpr std::size_t most_output = 6000;
  const std::string output = fmt::format("the compiler said:\n{}", trim(error.output.substr(0, most_output)));
  std::optional<Location> at;
  for (const std::string_view line : split(error.output, "\n")) {
    const auto place = user_place(line, use, resources);
    constexpr std::string_view marker = "error: ";
    const auto start = line.find(marker);
    if (place && (start != std::string_view::npos || line.find("required from") != std::string_view::npos)) at = place;
    if (start == std::string_view::npos) continue;
    if (at) return {*at, std::string(line.substr(start + marker.size())) + advice_on(error.output), output};
    break;
  }
  if (error.output.find("undefined reference") != std::string::npos)
    return {
        use.at, fmt::format("{} uses code that it does not hold", use.header),
        fmt::format("name it in use: {{header: {}, sources: [more.cpp], link: [library]}}; {}", use.header, output)};
  return {use.at, fmt::format("{} cannot be built{}", use.header, advice_on(error.output)), output};
}

/// Builds `job` as a library with all that `use` adds, and finds one function in it.
void* build_and_find(Build job, const HeaderUse& use, const fs::path& resources, const char* function) {
  for (const std::string& path : use.sources) read_source(path, use.at);
  read_source(use.header, use.at);
  job.product = fs::path(use.header).stem().string() + ".so";
  job.compile_flags.insert(job.compile_flags.end(), {"-fPIC", "-pipe", "-fmax-errors=3", "-Werror=return-type"});
  for (const std::string& folder : use.include) job.compile_flags.push_back("-I" + fs::absolute(folder).string());
  for (const char* folder : {"core", "targets/host/include", ""})
    job.compile_flags.push_back("-I" + (resources / folder).string());
  for (const std::string& path : use.sources) job.sources.push_back({path});
  job.link_flags.emplace_back("-shared");
  for (const std::string& library : use.link) add_library(job.link_flags, library);

  fs::path library;
  try {
    library = build(host_compiler(), job).path;
  } catch (const BuildError& error) {
    throw explain(error, use, resources);
  } catch (const std::runtime_error& error) {
    throw GraphError(use.at, fmt::format("cannot compile {}: {}", use.header, error.what()));
  }
  try {
    return load_symbol(library, function);
  } catch (const std::runtime_error& error) {
    throw GraphError(use.at, fmt::format("cannot load {}: {}", use.header, error.what()));
  }
}

}  // namespace

void add_library(std::vector<std::string>& flags, const std::string& library) {
  if (library.starts_with("-L") && library.size() > 2)
    return flags.push_back("-L" + fs::absolute(library.substr(2)).string());
  if (library.starts_with('-')) return flags.push_back(library);
  if (!fs::is_regular_file(library)) return flags.push_back("-l" + library);
  const fs::path path = fs::absolute(library);
  flags.insert(flags.end(), {path, "-Xlinker", "-rpath", "-Xlinker", path.parent_path()});
}

std::vector<CatalogueEntry> load_header(const HeaderUse& use, const fs::path& resources) {
  // A loop that spins while it waits must hang, as written, and not vanish into a wrong result.
  const Build job{
      .sources = {{"boxes.cpp",
                   box_lister,
                   {"-include", resources / "core/weir/box_slips.hpp", "-include", fs::absolute(use.header)}}},
      .compile_flags = {"-fvisibility=hidden", "-DWEIR_EXPORT_BOXES", "-fno-finite-loops"},
      .link_flags = {"-Wl,--no-undefined"}};
  void* lister = build_and_find(job, use, resources, "weir_list_boxes");
  Span<const BoxKind* const> listed;
  reinterpret_cast<void (*)(Span<const BoxKind* const>*)>(lister)(&listed);

  std::vector<CatalogueEntry> entries;
  std::set<const BoxKind*> seen;  // Each source that includes the header lists its boxes again.
  for (const BoxKind* kind : listed)
    if (seen.insert(kind).second) entries.push_back({kind, {}});
  if (entries.empty())
    throw GraphError(use.at, fmt::format("{} declares no box", use.header),
                     "put WEIR_BOX(name); after each box's struct");
  return entries;
}

int run_test(const HeaderUse& test, const fs::path& resources) {
  void* main = build_and_find({.sources = {{test.header}}}, test, resources, "main");
  std::string name = test.header;
  char* arguments[] = {name.data(), nullptr};
  return reinterpret_cast<int (*)(int, char**)>(main)(1, arguments);
}

}  // namespace weir::toolchain
