#include "targets/toolchain/compiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <set>

#include "graphs/text.hpp"
#include "targets/toolchain/ingredients.hpp"
#include "targets/toolchain/process.hpp"

namespace weir::toolchain {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Words words_of(std::string_view text) {
  Words words;
  for (const std::string_view word : split(text, " "))
    if (!word.empty()) words.emplace_back(word);
  return words;
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// What -march=native means here, since machines may share a home folder.
std::string processor_features() {
  std::ifstream description("/proc/cpuinfo");
  std::string line;
  while (std::getline(description, line) && !line.starts_with("flags") && !line.starts_with("Features")) {
  }
  return line;
}

/// All that decides a product besides the command and the files that it reads.
Words circumstances(const Compiler& compiler) {
  const fs::path program = fs::canonical(compiler.command[0]);
  Words facts = {WEIR_VERSION, program,
                 fmt::format("{} {}", fs::file_size(program), fs::last_write_time(program).time_since_epoch().count())};
  if (std::ranges::count(compiler.flags, "-march=native") > 0) facts.push_back(processor_features());
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    const char* value = std::getenv(variable);
    facts.emplace_back(value != nullptr ? value : "");
  }
  return facts;
}

void run_step(const Words& command, const std::string& failure) {
  const Finished finished = run_program(command);
  if (finished.status == 0) return;
  throw BuildError(failure, finished.output.empty()
                                ? fmt::format("{} ended with status {}", command[0], finished.status)
                                : finished.output);
}

/// A C source cannot take the flags that are for C++ alone.
Words command_for(const Compiler& compiler, const Source& source) {
  Words command = compiler.command + compiler.flags + source.flags;
  if (source.path.extension() != ".c") return command;
  std::erase_if(command, [](const std::string& flag) { return flag.starts_with("-std=c++"); });
  return command + Words{"-x", "c"};
}

}  // namespace

std::vector<std::string> portable_flags() { return words_of("-std=c++20 -O3 -Wno-psabi " WEIR_ARITHMETIC_FLAGS); }

Compiler find_compiler(const std::vector<std::string>& names, const std::string& packages) {
  for (const std::string& name : names)
    if (const auto program = find_program(name)) return {{*program}, portable_flags()};
  throw BuildError(
      fmt::format("this needs the C++ compiler {}, which is not on PATH; install it with: sudo apt install {}",
                  names.front(), packages),
      "");
}

Compiler host_compiler() {
  const char* variable = std::getenv("CXX");
  Words chosen = words_of(variable != nullptr ? variable : "");
  if (chosen.size() > 1 && find_program(variable)) chosen = {variable};
  if (!chosen.empty() && !find_program(chosen[0]))
    throw BuildError(fmt::format("there is no compiler {}, which CXX names; unset CXX, and install g++", chosen[0]),
                     "");
  Compiler compiler = find_compiler(chosen.empty() ? Words{"g++", "c++", "clang++"} : Words{chosen[0]}, "g++");
  if (!chosen.empty()) compiler.command.insert(compiler.command.end(), chosen.begin() + 1, chosen.end());
  compiler.flags = compiler.flags + words_of(WEIR_PROCESSOR_FLAGS);
  return compiler;
}

Product compile(const Compiler& compiler, const Source& source) {
  const std::string name = source.path.filename();
  const Words command = command_for(compiler, source);
  const Words recipe = circumstances(compiler) + command + Words{source.text.value_or(fs::absolute(source.path))};
  return cached(recipe, name + ".o", [&](const fs::path& folder) {
    const fs::path path = source.text ? folder / name : fs::absolute(source.path);
    if (source.text) write_text(path, *source.text);
    const fs::path rule = folder / "rule";
    run_step(command + Words{"-MD", "-MT", "object", "-MF", rule, "-c", path, "-o", folder / (name + ".o")},
             name + " does not compile");
    return compiler_ingredients(command, read_text(rule));
  });
}

Product link(const Compiler& compiler, const Words& objects_and_flags, const std::string& name) {
  const Words command = compiler.command + compiler.flags + objects_and_flags;
  return cached(circumstances(compiler) + command, name, [&](const fs::path& folder) {
    const fs::path rule = folder / "rule";
    run_step(command + Words{"-Xlinker", "--dependency-file=" + rule.string(), "-o", folder / name},
             name + " does not link");
    return linker_ingredients(objects_and_flags, read_text(rule));
  });
}

std::vector<Product> compile_all(const Compiler& compiler, const Build& job) {
  const Compiler for_sources{compiler.command, compiler.flags + job.compile_flags};
  std::vector<Product> objects(job.sources.size());
  std::atomic<std::size_t> next = 0;
  const auto compile_some = [&] {
    for (std::size_t i = next++; i < objects.size(); i = next++) objects[i] = compile(for_sources, job.sources[i]);
  };
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < std::min<std::size_t>(objects.size(), std::thread::hardware_concurrency()); ++i)
    others.push_back(std::async(std::launch::async, compile_some));
  compile_some();
  for (std::future<void>& other : others) other.get();
  return objects;
}

Product build(const Compiler& compiler, const Build& job) {
  Words paths;
  std::set<fs::path> inputs;
  for (const Product& object : compile_all(compiler, job)) {
    paths.push_back(object.path);
    inputs.insert(object.inputs.begin(), object.inputs.end());
  }
  return {link(compiler, paths + job.link_flags, job.product).path, {inputs.begin(), inputs.end()}};
}

}  // namespace weir::toolchain
