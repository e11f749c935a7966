// The files that a run reads and writes, so that it never overwrites one that it needs.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "graphs/diagnostic.hpp"

namespace weir {

/// Knows a file under any of its names: links, `..`, or a redirected standard stream (`-`). Devices and pipes are free.
class FileGuard {
 public:
  /// `user` says who does, for the error: a box's name, or "--summary". Both throw GraphError on a clash.
  void reads(const std::string& path, const std::string& user, const Location& at = {});
  void writes(const std::string& path, const std::string& user, const Location& at = {});
  /// Throws std::system_error for an output that could not be opened now, so that no other need be touched.
  void require_writable() const;
  /// The files that are read.
  std::vector<std::string> inputs() const;

 private:
  struct Use {
    std::string path;
    std::string user;
    Location at;
  };
  [[noreturn]] static void refuse(const Use& output, const Use& other, const char* verb);

  std::map<std::string, Use> read_;
  std::map<std::string, Use> written_;
  std::vector<std::string> outputs_;
};

}  // namespace weir
