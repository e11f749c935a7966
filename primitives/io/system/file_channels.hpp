// Files, pipes and connected sockets as sources and sinks of bytes.
#pragma once

#include "primitives/io/system/file.hpp"

namespace weir::io {

struct Extent {
  int64 offset = 0;
  int64 bytes = endless;  ///< `endless` runs to the end of the file.
};

/// Gives these parts of a regular file. A pipe is read from where it stands, for the first part's length.
std::unique_ptr<ByteSource> file_source(std::shared_ptr<File> file, std::vector<Extent> extents = {{}});
std::unique_ptr<ByteSource> file_source(LateFile open);
/// All that the file holds now, so that it is an error if it shrinks; or all that comes through a pipe.
std::unique_ptr<ByteSource> whole_file_source(const std::string& path);

/// What a format puts around its samples, given their size in bytes.
struct Wrapping {
  /// Asked first for `endless`, and at the end for the true size where the file can be rewritten. Both answers are of
  /// one length.
  std::function<std::string(int64 bytes)> header;
  std::function<std::string(int64 bytes)> trailer;
  bool needs_rewriting = false;
};

std::unique_ptr<ByteSink> file_sink(const std::string& path, const Wrapping& wrapping = {});
std::unique_ptr<ByteSink> file_sink(LateFile open);

/// Blocks until the sink has taken it all.
void write_all(ByteSink& sink, std::span<const byte> bytes);

}  // namespace weir::io
