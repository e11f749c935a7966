#pragma once

#include <functional>
#include <memory>

#include "primitives/io/bytes.hpp"

namespace weir::io {

/// Throws `name` and the system's text for errno.
[[noreturn]] void refuse_with_errno(const std::string& name);

bool is_standard_output(const std::string& path);

/// What can be known of an input without opening it, which would disturb a FIFO.
struct FileStatus {
  std::string name;  ///< For messages.
  bool regular = false;
  bool live = false;  ///< A pipe, socket or terminal.
  int64 size = 0;
};
FileStatus status_of_input(const std::string& path);

/// An open file, pipe, device or socket. Only regular files block. The path `-` is the standard stream.
class File {
 public:
  static std::shared_ptr<File> to_read(const std::string& path);
  /// Null for a FIFO that nobody reads yet.
  static std::shared_ptr<File> to_write(const std::string& path);

  /// Takes over a descriptor, or throws errno's text if it is negative.
  File(int descriptor, std::string name);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }
  bool regular() const { return regular_; }
  int64 size() const { return size_; }

  /// What has arrived: -1 if nothing yet, and 0 at the end.
  std::ptrdiff_t read(std::span<byte> room);
  /// Of a regular file. Fills `room`, unless the file ends first.
  std::size_t read_at(int64 offset, std::span<byte> room) const;
  std::string text_at(int64 offset, std::size_t bytes) const;
  /// The next bytes of a header, waiting for them if need be. Fewer if the file ends first.
  std::string take(std::size_t bytes);
  int64 taken() const { return taken_; }

  std::size_t write(std::span<const byte> bytes);
  /// Whether `rewrite_start` can work.
  bool can_rewrite() const;
  void rewrite_start(std::string_view bytes);
  /// Reports what only closing finds, such as a full network disk.
  void close();

  /// Blocks until one of these `poll` events, or for a short while. False if none came.
  bool wait(short events) const;
  /// True if that is a change.
  bool set_blocking(bool blocking);

 private:
  static std::shared_ptr<File> standard_stream(int descriptor, int mode, const std::string& name);

  int descriptor_;
  std::string name_;
  bool regular_ = false;
  bool socket_ = false;
  bool awaits_writer_ = false;
  bool restores_blocking_ = false;
  int64 start_ = 0;  ///< A redirected standard stream need not start at the start of its file.
  int64 size_ = 0;
  int64 taken_ = 0;
};

/// Gives null until the other end is there.
using LateFile = std::function<std::shared_ptr<File>()>;

inline std::span<byte> bytes_of(std::string& text) { return {reinterpret_cast<byte*>(text.data()), text.size()}; }
inline std::span<const byte> bytes_of(std::string_view text) {
  return {reinterpret_cast<const byte*>(text.data()), text.size()};
}

}  // namespace weir::io
