#include "targets/toolchain/ingredients.hpp"

#include <cstdlib>
#include <set>

#include "graphs/text.hpp"

namespace weir::toolchain {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;
constexpr auto none = std::string_view::npos;

/// The files after the colon of the Make rule that -MD writes.
std::vector<fs::path> prerequisites(std::string_view rule) {
  Words names(1);
  for (std::size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") names.back() += rule[++i];
    else if (rule[i] == ' ' || rule[i] == '\n' || pair == "\\\n") names.emplace_back();
    else names.back() += rule[i];
  }
  std::erase(names, "");
  return {names.begin(), names.end()};
}

/// The folders that flags and environment variables put before the system's own.
std::vector<fs::path> search_path(const Words& flags, std::string_view prefix, const Words& variables) {
  std::vector<fs::path> folders;
  for (const std::string& flag : flags)
    if (flag.starts_with(prefix)) folders.emplace_back(flag.substr(prefix.size()));
  for (const std::string& variable : variables)
    if (const char* value = std::getenv(variable.c_str()))
      for (const std::string_view folder : split(value, ":")) folders.emplace_back(folder);
  return folders;
}

/// What follows each #include and __has_include, with its opening bracket or quote. A few more do no harm.
std::vector<std::string_view> included_names(std::string_view text) {
  constexpr std::string_view word = "include";
  std::vector<std::string_view> names;
  for (std::size_t at = text.find(word); at != none; at = text.find(word, at + 1)) {
    const std::size_t open = text.find_first_not_of(" \t(", at + word.size());
    if (open == none || (text[open] != '<' && text[open] != '"')) continue;
    const std::size_t close = text.find_first_of(">\"\n", open + 1);
    if (close != none && close > open + 1) names.push_back(text.substr(open, close - open));
  }
  return names;
}

/// One missing folder stands for all that would lie in it.
fs::path first_missing(fs::path path) {
  std::error_code ignored;
  while (path.has_relative_path() && path.has_parent_path() && !fs::exists(path.parent_path(), ignored))
    path = path.parent_path();
  return path;
}

}  // namespace

Ingredients compiler_ingredients(const Words& flags, std::string_view rule) {
  Ingredients found{prerequisites(rule)};
  std::set<std::string> names;
  std::set<std::string> sought;
  for (const fs::path& file : found.read) {
    const std::string text = read_text(file);
    for (const std::string_view name : included_names(text)) {
      names.emplace(name.substr(1));
      if (name[0] == '"') sought.insert(first_missing(file.parent_path() / name.substr(1)));
    }
  }
  std::vector<fs::path> folders = search_path(flags, "-I", {"CPATH", "CPLUS_INCLUDE_PATH"});
  folders.emplace_back("/usr/local/include");
  for (const fs::path& folder : folders)
    for (const std::string& name : names) sought.insert(first_missing(folder / name));
  found.sought.assign(sought.begin(), sought.end());
  return found;
}

Ingredients linker_ingredients(const Words& flags, std::string_view rule) {
  Ingredients found;
  std::set<fs::path> libraries;
  std::error_code ignored;
  for (const std::string& flag : flags) {
    if (flag.starts_with("-l:")) libraries.insert(flag.substr(3));
    else if (flag.starts_with("-l")) libraries.insert({"lib" + flag.substr(2) + ".a", "lib" + flag.substr(2) + ".so"});
    else if (fs::is_regular_file(flag, ignored)) found.read.emplace_back(flag);
  }
  // GNU ld escapes nothing, but ends with an empty rule for each file, a line each.
  for (const std::string_view line : split(rule, "\n")) {
    const fs::path file = line.substr(0, line.size() - 1);
    if (line.ends_with(':') && libraries.contains(file.filename())) found.read.push_back(file);
  }
  std::vector<fs::path> folders = search_path(flags, "-L", {"LIBRARY_PATH"});
  folders.emplace_back("/usr/local/lib");
  for (const fs::path& folder : folders)
    for (const fs::path& library : libraries) found.sought.push_back(folder / library);
  return found;
}

}  // namespace weir::toolchain
