// The sources and flags that make one program for one kind of target.
#pragma once

#include <set>

#include "targets/build/image.hpp"
#include "targets/build/kinds.hpp"
#include "targets/codegen/part_source.hpp"

namespace weir::build {

struct Recipe {
  Kind kind;
  int needs = ~0;                                      ///< WEIR_NEEDS.
  std::vector<toolchain::Source> graph;                ///< Generated code, the scheduler, kernels and users' sources.
  std::vector<toolchain::Source> platform;             ///< Start-up code and `main`, which a library leaves out.
  std::vector<std::filesystem::path> include_folders;  ///< The users'.
  std::vector<std::filesystem::path> linker_scripts;
  Words libraries;

  // Once it is cooked.
  std::set<std::filesystem::path> files;  ///< The sources, and all that they include.
  std::set<std::filesystem::path> graph_files;
};

/// Starts from generated text that includes these users' headers.
Recipe recipe_for(const Kind& kind, const codegen::PartSource& part, std::vector<toolchain::Source> generated);
/// Adds the kind's start-up code and `request.main`, if any. `has_link` adds the microcontroller's wire.
void add_platform(Recipe& recipe, const ImageRequest& request, bool has_link);

/// Compiles and links, through the cache. Each of Weir's headers that is included brings the source beside it.
std::filesystem::path cook(Recipe& recipe, const std::string& product);

/// Adds what users' headers ask for: sources, folders and libraries.
void add_uses(const std::vector<HeaderUse>& uses, toolchain::Build& job);

}  // namespace weir::build
