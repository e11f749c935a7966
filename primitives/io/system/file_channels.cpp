#include "primitives/io/system/file_channels.hpp"

#include <poll.h>

namespace weir::io {
namespace {

/// How often to look for the other end of a FIFO or a listening socket.
constexpr std::chrono::milliseconds search_time{20};
/// Smaller than for a file, so that the reader works while the next is made.
constexpr std::size_t pipe_batch_bytes = 64 << 10;

class FileSource : public ByteSource {
 public:
  FileSource(LateFile open, std::vector<Extent> extents)
      : open_(std::move(open)), file_(open_()), extents_(std::move(extents)) {
    skip_finished_extents();
  }

  std::size_t read(std::span<byte> room) override {
    if (!file_) file_ = open_();
    if (!file_) return 0;
    Extent& extent = extents_[current_];
    room = room.first(min<int64>(room.size(), extent.bytes));
    const std::ptrdiff_t got = file_->regular() ? file_->read_at(extent.offset, room) : file_->read(room);
    if (got < 0) return 0;
    if (got == 0 && extent.bytes != endless) {
      if (file_->regular()) refuse("{}: the file shrank while it was being read", file_->name());
      missing_ = extent.bytes;
    }
    extent.offset += got;
    if (extent.bytes != endless) extent.bytes -= got;
    if (got == 0 || (file_->regular() && extent.bytes == endless && got < std::ssize(room))) extent.bytes = 0;
    skip_finished_extents();
    return got;
  }

  void wake_when_ready(Doorbell& doorbell) override {
    if (file_) alarm_.set(doorbell, file_->descriptor(), Alarm::Event::readable);
    else alarm_.set(doorbell, search_time);
  }

  void close(Notes& notes) override {
    if (missing_ > 0)
      notes.push_back(fmt::format("{}: ended {} bytes short of what its header says", file_->name(), missing_));
  }

 private:
  void skip_finished_extents() {
    while (current_ < extents_.size() && extents_[current_].bytes == 0) ++current_;
    ended_ = current_ == extents_.size();
  }

  LateFile open_;
  std::shared_ptr<File> file_;
  std::vector<Extent> extents_;
  std::size_t current_ = 0;
  int64 missing_ = 0;
};

class FileSink : public ByteSink {
 public:
  FileSink(LateFile open, Wrapping wrapping) : open_(std::move(open)), file_(open_()), wrapping_(std::move(wrapping)) {
    if (wrapping_.header) unwritten_header_ = wrapping_.header(endless);
  }

  bool can_rewrite() const { return file_ && file_->can_rewrite(); }
  std::size_t batch_bytes() const override { return file_ && file_->regular() ? chunk_bytes : pipe_batch_bytes; }

  std::size_t write(std::span<const byte> bytes) override {
    if (!start()) return 0;
    const std::size_t put = file_->write(bytes);
    written_ += put;
    return put;
  }

  void wake_when_ready(Doorbell& doorbell) override {
    if (file_) alarm_.set(doorbell, file_->descriptor(), Alarm::Event::writable);
    else alarm_.set(doorbell, search_time);
  }

  void pause() override {
    if (file_) file_->wait(POLLOUT);
    else std::this_thread::sleep_for(search_time);
  }

  void close(Notes&) override {
    while (!start()) wait();
    const int64 bytes = written_;
    if (wrapping_.header && can_rewrite()) file_->rewrite_start(wrapping_.header(bytes));
    if (wrapping_.trailer && can_rewrite()) write_all(*this, bytes_of(wrapping_.trailer(bytes)));
    file_->close();
  }

 private:
  bool start() {
    if (!file_) file_ = open_();
    if (file_ && !unwritten_header_.empty()) unwritten_header_.erase(0, file_->write(bytes_of(unwritten_header_)));
    return file_ && unwritten_header_.empty();
  }

  LateFile open_;
  std::shared_ptr<File> file_;
  Wrapping wrapping_;
  std::string unwritten_header_;
  int64 written_ = 0;
};

}  // namespace

std::unique_ptr<ByteSource> file_source(std::shared_ptr<File> file, std::vector<Extent> extents) {
  return std::make_unique<FileSource>([file = std::move(file)] { return file; }, std::move(extents));
}

std::unique_ptr<ByteSource> file_source(LateFile open) {
  return std::make_unique<FileSource>(std::move(open), std::vector<Extent>{{}});
}

std::unique_ptr<ByteSource> whole_file_source(const std::string& path) {
  auto file = File::to_read(path);
  const int64 size = file->size();
  return file_source(std::move(file), {{0, size > 0 ? size : endless}});
}

std::unique_ptr<ByteSink> file_sink(const std::string& path, const Wrapping& wrapping) {
  auto sink = std::make_unique<FileSink>([path] { return File::to_write(path); }, wrapping);
  if (wrapping.needs_rewriting && !sink->can_rewrite())
    refuse("{}: this format states its length first, so it cannot go into a pipe", path);
  return sink;
}

std::unique_ptr<ByteSink> file_sink(LateFile open) { return std::make_unique<FileSink>(std::move(open), Wrapping{}); }

void write_all(ByteSink& sink, std::span<const byte> bytes) {
  while (!bytes.empty()) {
    const std::size_t put = sink.write(bytes);
    if (put == 0) sink.wait();
    bytes = bytes.subspan(put);
  }
}

}  // namespace weir::io
