// Files that are slow to make, kept between runs and shared by runs at once.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace weir::toolchain {

/// `$WEIR_CACHE`; or else `weir` in `$XDG_CACHE_HOME` or `~/.cache`; or, if that cannot be written, a private folder
/// among the temporary files.
std::filesystem::path cache_folder();

struct Product {
  std::filesystem::path path;
  std::vector<std::filesystem::path> inputs;  ///< The files that it was made from.
};

struct Ingredients {
  std::vector<std::filesystem::path> read;
  std::vector<std::filesystem::path> sought;  ///< Where a new file might be read in place of one of those.
};

/// Makes the product in the empty folder that it is given.
using Maker = std::function<Ingredients(const std::filesystem::path& folder)>;

/// The file `name` that `make` makes. It is made again only when the `recipe` or the contents of what it
/// was made from have changed, or a sought file has appeared, and then has another path: a product is never rewritten.
Product cached(const std::vector<std::string>& recipe, const std::string& name, const Maker& make);

/// The whole of a file; empty if it cannot be read.
std::string read_text(const std::filesystem::path& path);

/// Throws std::system_error.
void write_text(const std::filesystem::path& path, const std::string& text);

}  // namespace weir::toolchain
