// The one driver of C++ compilers: for users' headers, for compiled graphs, and for boards.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "targets/toolchain/cache.hpp"

namespace weir::toolchain {

/// A compiler is missing, or it refused the code.
struct BuildError : std::runtime_error {
  BuildError(const std::string& message, std::string said) : std::runtime_error(message), output(std::move(said)) {}
  std::string output;  ///< The compiler's own words; empty if it never ran.
};

struct Compiler {
  std::vector<std::string> command;  ///< The program's full path, and any words that always follow it.
  std::vector<std::string> flags;    ///< For compiling and for linking.
};

/// C++20 at -O3, with the flags that keep arithmetic the same everywhere.
std::vector<std::string> portable_flags();

/// The first of these programs on PATH, with `portable_flags()`. The error names the Debian `packages` to install.
Compiler find_compiler(const std::vector<std::string>& names, const std::string& packages);

/// `$CXX` or else the system's compiler, with the flags for this processor that Weir itself was built with.
Compiler host_compiler();

struct Source {
  std::filesystem::path path;
  std::optional<std::string> text;      ///< Generated code, for which `path` is only a file name.
  std::vector<std::string> flags = {};  ///< For this source alone.
};

/// An object file in the cache, with the source and all that it includes as its inputs. Any thread may call this.
Product compile(const Compiler& compiler, const Source& source);

/// Libraries, and any flag that is a file's path, such as a linker script, are watched for changes.
Product link(const Compiler& compiler, const std::vector<std::string>& objects_and_flags, const std::string& name);

struct Build {
  std::string product;  ///< A file name.
  std::vector<Source> sources;
  std::vector<std::string> compile_flags;  ///< Paths in them must be absolute.
  std::vector<std::string> link_flags;     ///< After the objects.
};

/// An object for each source, made side by side.
std::vector<Product> compile_all(const Compiler& compiler, const Build& job);

/// Compiles the sources side by side and links them, each step through the cache.
Product build(const Compiler& compiler, const Build& job);

}  // namespace weir::toolchain
