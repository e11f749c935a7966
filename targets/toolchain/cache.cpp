#include "targets/toolchain/cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>

#include "graphs/text.hpp"

// An entry is a folder named for its recipe. It holds a folder for each product, and `manifest`, whose lines give the
// digest and path of the current product and then of each file that went into it, and the paths that
// must stay absent.
namespace weir::toolchain {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view entry_prefix = "entry-";
constexpr std::string_view absent_mark = "absent ";

[[noreturn]] void fail_on(const fs::path& path) { throw std::system_error(errno, std::generic_category(), path); }

std::string digest(std::string_view text) { return fmt::format("{:016x}", std::hash<std::string_view>()(text)); }

std::string manifest_line(const fs::path& file) { return fmt::format("{} {}", digest(read_text(file)), file.string()); }

bool is_present(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

std::optional<Product> current_product(const fs::path& entry) {
  const std::string manifest = read_text(entry / "manifest");
  if (!manifest.ends_with("\nend")) return {};
  std::vector<std::string_view> lines = split(manifest, "\n");
  lines.pop_back();
  const auto path_in = [](std::string_view line) { return fs::path(line.substr(line.find(' ') + 1)); };
  std::erase_if(lines,
                [&](std::string_view line) { return line.starts_with(absent_mark) && !is_present(path_in(line)); });
  if (!std::ranges::all_of(lines, [&](std::string_view line) { return line == manifest_line(path_in(line)); }))
    return {};
  utimensat(AT_FDCWD, entry.c_str(), nullptr, 0);  // Marks it as in use.
  Product product{path_in(lines[0])};
  std::transform(lines.begin() + 1, lines.end(), std::back_inserter(product.inputs), path_in);
  return product;
}

/// Unlike the time of modification, no program can set this.
std::pair<long, long> changed_at(const fs::path& path) {
  struct stat status = {};
  stat(path.c_str(), &status);
  return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

void remove_unused(const fs::path& folder, std::string_view prefix, std::chrono::hours age) {
  std::error_code ignored;
  for (const auto& item : fs::directory_iterator(folder, ignored))
    if (item.path().filename().string().starts_with(prefix) && item.is_directory(ignored) &&
        fs::file_time_type::clock::now() - age > item.last_write_time(ignored))
      fs::remove_all(item.path(), ignored);
}

/// Holds other makers of the same entry back, and gives this one a folder to work in.
class Workshop {
 public:
  explicit Workshop(const fs::path& entry) : lock_(open(entry.c_str(), O_RDONLY | O_CLOEXEC)) {
    while (flock(lock_, LOCK_EX) != 0 && errno == EINTR) {
    }  // Without the lock, work is only done twice.
    std::string name = entry / "made-XXXXXX";
    if (mkdtemp(name.data()) != nullptr) folder_ = name;
  }
  Workshop(const Workshop&) = delete;
  ~Workshop() {
    std::error_code ignored;
    if (!kept_) fs::remove_all(folder_, ignored);
    close(lock_);
  }
  const fs::path& folder() const { return folder_; }
  void keep() { kept_ = true; }

 private:
  int lock_;
  fs::path folder_;
  bool kept_ = false;
};

fs::path preferred_folder() {
  for (const auto& [variable, below] :
       {std::pair{"WEIR_CACHE", ""}, {"XDG_CACHE_HOME", "weir"}, {"HOME", ".cache/weir"}})
    if (const char* value = std::getenv(variable); value != nullptr && *value != '\0')
      return fs::absolute(value) / below;
  return {};
}

}  // namespace

std::string read_text(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(text).str();
}

void write_text(const fs::path& path, const std::string& text) {
  if (!(std::ofstream(path, std::ios::binary) << text << std::flush)) fail_on(path);
}

fs::path cache_folder() {
  fs::path folder = preferred_folder();
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  if (access(folder.c_str(), W_OK | X_OK) == 0 && fs::is_directory(folder, ignored)) return folder;

  folder = fs::temp_directory_path() / fmt::format("weir-cache-{}", getuid());
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status = {};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != getuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0)
    throw std::runtime_error("there is no folder to keep compiled code in; set WEIR_CACHE to one that you can write");
  return folder;
}

Product cached(const std::vector<std::string>& recipe, const std::string& name, const Maker& make) {
  std::string whole = name;
  for (const std::string& part : recipe) whole += fmt::format(" {}:{}", part.size(), part);
  const fs::path cache = cache_folder();
  const fs::path entry = cache / fmt::format("{}{}", entry_prefix, digest(whole));
  if (auto product = current_product(entry)) return *product;

  constexpr std::chrono::days month(30);
  remove_unused(cache, entry_prefix, month);
  fs::create_directories(entry);
  Workshop workshop(entry);
  if (workshop.folder().empty()) fail_on(entry);
  if (auto product = current_product(entry)) return *product;
  remove_unused(entry, "made-", std::chrono::hours(1));  // Another run may be about to open a recent one.

  const auto began = changed_at(workshop.folder());
  auto [inputs, sought] = make(workshop.folder());
  const auto is_own = [&](const fs::path& path) { return path.parent_path() == workshop.folder(); };
  std::erase_if(inputs, is_own);
  std::erase_if(sought, is_own);
  const fs::path product = workshop.folder() / name;
  std::string manifest = manifest_line(product);
  for (const fs::path& input : inputs) manifest += "\n" + manifest_line(fs::absolute(input));
  for (const fs::path& path : sought)
    if (!is_present(path)) manifest += fmt::format("\n{}{}", absent_mark, fs::absolute(path).string());
  // An input that was edited meanwhile may have been read as it was before, so that product serves this run only.
  const auto is_new = [&](const fs::path& path) { return changed_at(path) > began; };
  if (std::ranges::all_of(inputs, is_present) && std::ranges::none_of(inputs, is_new) &&
      std::ranges::none_of(sought, is_new)) {
    write_text(workshop.folder() / "manifest", manifest + "\nend");
    fs::rename(workshop.folder() / "manifest", entry / "manifest");
  }
  workshop.keep();
  return {product, inputs};
}

}  // namespace weir::toolchain
