#include "targets/build/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "graphs/text.hpp"
#include "targets/host/resources.hpp"
#include "targets/toolchain/user_code.hpp"

namespace weir::build {
namespace {

namespace fs = std::filesystem;
using toolchain::Source;

/// Code that runs once a call, or less often, is compiled for size.
Source weir_source(const Kind& kind, const fs::path& path) {
  const bool is_kernel = path.string().starts_with((host::resource_folder() / "primitives").string());
  return {path, {}, is_kernel ? Words() : kind["CONTROL_FLAGS"]};
}

void add_folder(const Kind& kind, const fs::path& folder, std::vector<Source>& sources) {
  std::set<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder))
    if (entry.path().extension() == ".cpp" || entry.path().extension() == ".c") files.insert(entry.path());
  for (const fs::path& file : files) sources.push_back(weir_source(kind, file));
}

bool lists(const std::vector<Source>& sources, const fs::path& path) {
  return std::ranges::count(sources, path, &Source::path) > 0;
}

/// Compiles the sources, and those that they turn out to need.
void compile_closure(Recipe& recipe, const toolchain::Compiler& compiler, toolchain::Build job,
                     std::vector<Source>& sources, Words& objects) {
  const std::string root = host::resource_folder() / "";
  for (job.sources = sources; !job.sources.empty();) {
    const std::vector<toolchain::Product> made = toolchain::compile_all(compiler, job);
    job.sources.clear();
    for (const toolchain::Product& object : made) {
      objects.push_back(object.path);
      for (const fs::path& input : object.inputs) {
        const fs::path file = input.lexically_normal();
        const fs::path beside = fs::path(file).replace_extension(".cpp");
        const auto is_in = [&](const char* folder) { return file.string().starts_with(root + folder); };
        if (recipe.files.insert(file).second && (is_in("primitives/") || is_in("targets/")) && fs::exists(beside) &&
            !lists(recipe.graph, beside) && !lists(recipe.platform, beside))
          job.sources.push_back(sources.emplace_back(weir_source(recipe.kind, beside)));
      }
    }
  }
}

GraphError explain(const toolchain::BuildError& error, const Kind& kind) {
  constexpr std::size_t most_output = 6000;
  const auto mentions = [&](const char* text) { return error.output.find(text) != std::string::npos; };
  std::string cause;
  if (mentions("_sbrk"))
    cause = "a box uses the heap, exceptions or the C library's input and output, and a board has none; ";
  else if (mentions("overflowed") || mentions("for the stack"))
    cause = "it does not fit the board; state memory: in a mapping, or use smaller tables; ";
  else if (mentions("hwy/highway.h: No such") || mentions("highway.h' file not found")) cause = "install libhwy-dev; ";
  else if (mentions("fatal error: cstd")) cause = fmt::format("install {}; ", list_names(kind["PACKAGES"]));
  return {{},
          fmt::format("{} for {}", error.what(), kind.name()),
          fmt::format("{}the compiler said:\n{}", cause, trim(error.output.substr(0, most_output)))};
}

}  // namespace

void add_uses(const std::vector<HeaderUse>& uses, toolchain::Build& job) {
  for (const HeaderUse& use : uses) {
    for (const std::string& source : use.sources)
      if (const fs::path path = fs::weakly_canonical(fs::absolute(source)); !lists(job.sources, path))
        job.sources.push_back({path});
    for (const std::string& folder : use.include)
      job.compile_flags.push_back("-I" + fs::weakly_canonical(fs::absolute(folder)).string());
    for (const std::string& library : use.link) toolchain::add_library(job.link_flags, library);
  }
}

Recipe recipe_for(const Kind& kind, const codegen::PartSource& part, std::vector<Source> generated) {
  toolchain::Build job{.sources = std::move(generated)};
  add_uses(part.includes.users(), job);
  Recipe recipe{.kind = kind, .graph = std::move(job.sources), .libraries = std::move(job.link_flags)};
  for (const std::string& flag : job.compile_flags) recipe.include_folders.emplace_back(flag.substr(2));
  add_folder(kind, host::resource_folder() / "scheduler/run", recipe.graph);
  return recipe;
}

void add_platform(Recipe& recipe, const ImageRequest& request, bool has_link) {
  const Kind& kind = recipe.kind;
  const fs::path folder = host::resource_folder() / "targets" / kind.platform();
  add_folder(kind, folder, recipe.platform);
  if (!request.main.empty()) recipe.platform.push_back(weir_source(kind, host::resource_folder() / request.main));
  if (!kind.is_microcontroller()) return;

  const fs::path board =
      request.board.empty() ? folder / kind["BOARD"].front() : fs::weakly_canonical(fs::absolute(request.board));
  if (!fs::is_regular_file(board / "memory.ld"))
    throw GraphError({}, fmt::format("the board's folder {} has no memory.ld", request.board.string()),
                     "docs/porting.md says what it holds");
  recipe.linker_scripts = {board / "memory.ld", folder / "sections.ld"};
  std::vector<Source> own;
  add_folder(kind, board, own);
  if (has_link && request.board.empty())
    own.push_back(
        weir_source(kind, folder / (request.wire == Wire::uart ? "links/uart.cpp" : "links/semihosting.cpp")));
  for (Source& source : own) {
    source.flags.push_back(fmt::format("-DWEIR_BAUD={}", request.baud));
    recipe.platform.push_back(std::move(source));
  }
}

fs::path cook(Recipe& recipe, const std::string& product) {
  const toolchain::Compiler compiler = recipe.kind.compiler();
  const fs::path root = host::resource_folder();
  // Highway's headers are found among the host's, after the target's own.
  toolchain::Build job{
      .compile_flags = {"-I" + (root / "core").string(), "-I" + root.string(), "-idirafter" WEIR_HIGHWAY_FOLDER}};
  job.compile_flags.push_back(fmt::format("-DWEIR_NEEDS={}", recipe.needs));
  for (const fs::path& folder : recipe.include_folders) job.compile_flags.push_back("-I" + folder.string());
  try {
    Words words;
    compile_closure(recipe, compiler, job, recipe.graph, words);
    recipe.graph_files = recipe.files;
    compile_closure(recipe, compiler, job, recipe.platform, words);
    for (const fs::path& script : recipe.linker_scripts) words.insert(words.end(), {"-T", script});
    for (const Words& flags : {recipe.kind["LINK_FLAGS"], recipe.libraries})
      words.insert(words.end(), flags.begin(), flags.end());
    return toolchain::link(compiler, words, product).path;
  } catch (const toolchain::BuildError& error) {
    throw explain(error, recipe.kind);
  }
}

}  // namespace weir::build
