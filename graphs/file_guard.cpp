#include "graphs/file_guard.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace weir {
namespace {

namespace fs = std::filesystem;

/// The same text for all names of one file, whether or not it exists yet. Empty where writing destroys nothing.
std::string identity(const std::string& path, int standard_stream) {
  struct stat status = {};
  if ((path == "-" ? fstat(standard_stream, &status) : stat(path.c_str(), &status)) == 0)
    return S_ISREG(status.st_mode) ? fmt::format("{}:{}", status.st_dev, status.st_ino) : "";
  if (path == "-") return "";
  constexpr int most_links = 40;
  std::error_code ignored;
  fs::path target = fs::absolute(path, ignored);
  for (int link = 0; link < most_links && fs::is_symlink(target, ignored); ++link)
    target = target.parent_path() / fs::read_symlink(target, ignored);
  return fs::weakly_canonical(target, ignored);
}

}  // namespace

void FileGuard::refuse(const Use& output, const Use& other, const char* verb) {
  const std::string alias = other.path == output.path ? "" : " as " + other.path;
  throw GraphError(
      output.at,
      fmt::format("{} would overwrite {}, which {} {}{}", output.user,
                  output.path == "-" ? "the standard output's file" : output.path, other.user, verb, alias),
      "give the output another name");
}

void FileGuard::require_writable() const {
  for (const std::string& path : outputs_) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) errno = EISDIR;
    else if (access(path.c_str(), W_OK) == 0) continue;
    else if (errno == ENOENT && access((fs::path(path).parent_path() / ".").c_str(), W_OK) == 0) continue;
    throw std::system_error(errno, std::generic_category(), path);
  }
}

std::vector<std::string> FileGuard::inputs() const {
  std::vector<std::string> paths;
  paths.reserve(read_.size());
  for (const auto& [identity, use] : read_) paths.push_back(use.path);
  return paths;
}

void FileGuard::reads(const std::string& path, const std::string& user, const Location& at) {
  const std::string file = identity(path, 0);
  if (file.empty() && path == "-")
    if (const auto [first, added] = read_.emplace(path, Use{path, user, at}); !added && first->second.user != user)
      throw GraphError(at, fmt::format("{} and {} would each get part of standard input", first->second.user, user),
                       "read it once, and connect that box to both");
  if (file.empty()) return;
  const Use use{path, user, at};
  if (const auto output = written_.find(file); output != written_.end()) refuse(output->second, use, "reads");
  read_.emplace(file, use);
}

void FileGuard::writes(const std::string& path, const std::string& user, const Location& at) {
  if (path != "-") outputs_.push_back(path);
  const std::string file = identity(path, 1);
  if (file.empty()) return;
  const Use use{path, user, at};
  if (const auto input = read_.find(file); input != read_.end()) refuse(use, input->second, "reads");
  const auto [first, added] = written_.emplace(file, use);
  const bool shared_stream = path == "-" && first->second.path == "-";
  if (!added && !shared_stream && first->second.user != user) refuse(use, first->second, "writes too");
}

}  // namespace weir
