#include "primitives/io/system/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <utility>

namespace weir::io {
namespace {

constexpr int pipe_bytes = 1 << 20;

bool is_standard_input(const std::string& path) { return path == "-" || path == "/dev/stdin"; }

}  // namespace

void refuse_with_errno(const std::string& name) { throw std::system_error(errno, std::generic_category(), name); }

bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

FileStatus status_of_input(const std::string& path) {
  const bool standard = is_standard_input(path);
  const std::string name = standard ? "standard input" : path;
  struct stat status{};
  if ((standard ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0) refuse_with_errno(name);
  if (S_ISDIR(status.st_mode)) throw std::system_error(EISDIR, std::generic_category(), name);
  if (S_ISREG(status.st_mode)) return {.name = name, .regular = true, .size = File::to_read(path)->size()};
  return {.name = name, .live = !S_ISBLK(status.st_mode)};
}

std::shared_ptr<File> File::to_read(const std::string& path) {
  if (is_standard_input(path)) return standard_stream(STDIN_FILENO, O_RDONLY, "standard input");
  auto file = std::make_shared<File>(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC), path);
  file->awaits_writer_ = !file->regular_;
  return file;
}

std::shared_ptr<File> File::to_write(const std::string& path) {
  if (is_standard_output(path)) return standard_stream(STDOUT_FILENO, O_WRONLY, "standard output");
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0666);
  struct stat status{};
  if (descriptor < 0 && errno == ENXIO && stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode)) return {};
  return std::make_shared<File>(descriptor, path);
}

// Other programs share a standard stream's O_NONBLOCK, so a pipe or terminal is opened afresh. A socket cannot be.
std::shared_ptr<File> File::standard_stream(int descriptor, int mode, const std::string& name) {
  auto shared = std::make_shared<File>(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), name);
  if (shared->regular_) return shared;
  const int own = open(fmt::format("/proc/self/fd/{}", descriptor).c_str(), mode | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (own >= 0) return std::make_shared<File>(own, name);
  shared->restores_blocking_ = shared->set_blocking(false);
  return shared;
}

File::File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {
  struct stat status{};
  if (descriptor < 0 || fstat(descriptor, &status) != 0) refuse_with_errno(name_);
  regular_ = S_ISREG(status.st_mode);
  socket_ = S_ISSOCK(status.st_mode);
  if (S_ISFIFO(status.st_mode)) fcntl(descriptor, F_SETPIPE_SZ, pipe_bytes);  // Only for speed.
  if (!regular_) return;
  start_ = lseek(descriptor, 0, SEEK_CUR);
  size_ = max<int64>(status.st_size - start_, 0);
}

File::~File() {
  if (descriptor_ < 0) return;
  if (restores_blocking_) set_blocking(true);
  ::close(descriptor_);
}

std::ptrdiff_t File::read(std::span<byte> room) {
  // A FIFO reads as ended before its first writer comes, but does not poll as ready.
  pollfd ready{descriptor_, POLLIN, 0};
  if (awaits_writer_ && poll(&ready, 1, 0) <= 0) return -1;
  awaits_writer_ = false;
  const std::ptrdiff_t got = ::read(descriptor_, room.data(), room.size());
  if (got < 0 && errno != EAGAIN && errno != EINTR) refuse_with_errno(name_);
  return got;
}

std::size_t File::read_at(int64 offset, std::span<byte> room) const {
  std::size_t done = 0;
  while (done < room.size()) {
    const std::ptrdiff_t got = pread(descriptor_, room.data() + done, room.size() - done, start_ + offset + done);
    if (got < 0) refuse_with_errno(name_);
    if (got == 0) break;
    done += got;
  }
  return done;
}

std::string File::text_at(int64 offset, std::size_t bytes) const {
  std::string text(bytes, '\0');
  text.resize(read_at(offset, bytes_of(text)));
  return text;
}

std::string File::take(std::size_t bytes) {
  std::string text = regular_ ? text_at(taken_, bytes) : std::string(bytes, '\0');
  for (std::size_t done = 0; !regular_ && done < text.size();) {
    const std::ptrdiff_t got = read(bytes_of(text).subspan(done));
    if (got < 0) wait(POLLIN);
    else if (got == 0) text.resize(done);
    else done += got;
  }
  taken_ += text.size();
  return text;
}

std::size_t File::write(std::span<const byte> bytes) {
  const std::ptrdiff_t put = socket_ ? send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL)
                                     : ::write(descriptor_, bytes.data(), bytes.size());
  if (put < 0 && errno != EAGAIN && errno != EINTR) refuse_with_errno(name_);
  return max<std::ptrdiff_t>(put, 0);
}

bool File::can_rewrite() const {
  return lseek(descriptor_, 0, SEEK_CUR) >= 0 && (fcntl(descriptor_, F_GETFL) & O_APPEND) == 0;
}

void File::rewrite_start(std::string_view bytes) {
  if (pwrite(descriptor_, bytes.data(), bytes.size(), start_) != std::ssize(bytes)) refuse_with_errno(name_);
}

void File::close() {
  if (restores_blocking_) set_blocking(true);
  if (::close(std::exchange(descriptor_, -1)) != 0) refuse_with_errno(name_);
}

bool File::wait(short events) const {
  pollfd ready{descriptor_, events, 0};
  constexpr int most_milliseconds = 50;
  return poll(&ready, 1, most_milliseconds) > 0;
}

bool File::set_blocking(bool blocking) {
  const int before = fcntl(descriptor_, F_GETFL);
  const int after = blocking ? before & ~O_NONBLOCK : before | O_NONBLOCK;
  fcntl(descriptor_, F_SETFL, after);
  return after != before;
}

}  // namespace weir::io
