#include <poll.h>
#include <sndfile.h>

#include <algorithm>

#include "primitives/io/formats/sound.hpp"
#include "primitives/io/system/file_channels.hpp"

namespace weir::io {
namespace {

/// A program that streams a WAV cannot know its length, and states about 2 or 4 GB, or nothing.
constexpr int64 placeholder_bytes = 0x7F000000;
/// More than any header states, unless it leaves its length to the size of the file.
constexpr int64 unbounded_bytes = int64{1} << 44;

bool is_placeholder(int64 bytes) {
  return (bytes >= placeholder_bytes && bytes <= 0x81000000) || (bytes >= 0xFF000000 && bytes <= 0xFFFFFFFF) ||
         bytes >= unbounded_bytes / 2;
}

class SoundFile {
 public:
  /// libsndfile cuts a header's length down to the file's, so the former shows only with `pretended` bytes added.
  explicit SoundFile(std::shared_ptr<File> file, int64 pretended = 0) : file_(std::move(file)), pretended_(pretended) {
    if (file_->regular()) {
      SF_VIRTUAL_IO calls{length, seek, read, nullptr, tell};
      handle_.reset(sf_open_virtual(&calls, SFM_READ, &info, this));
    } else {
      while (!file_->wait(POLLIN)) {  // A FIFO reads as ended until its writer comes.
      }
      file_->set_blocking(true);
      handle_.reset(sf_open_fd(file_->descriptor(), SFM_READ, &info, SF_FALSE));
      file_->set_blocking(false);
    }
    if (pretended == 0) check();
  }

  SNDFILE* handle() const { return handle_.get(); }
  const File& file() const { return *file_; }

  int64 first_sample_offset() {
    if (file_->regular()) sf_seek(handle(), 0, SEEK_SET);
    return position_;
  }

  /// The decoder has failed with no more of the file to read, as it does in a last block that was cut short.
  bool is_torn() const { return !failure_ && sf_error(handle()) != 0 && position_ >= file_->size(); }

  void check() const {
    if (failure_) std::rethrow_exception(failure_);
    if (!handle_ || sf_error(handle()) != 0) refuse("{}: {}", file_->name(), sf_strerror(handle()));
  }

  SF_INFO info{};

 private:
  static SoundFile& self(void* object) { return *static_cast<SoundFile*>(object); }
  static sf_count_t length(void* object) { return self(object).file_->size() + self(object).pretended_; }
  static sf_count_t tell(void* object) { return self(object).position_; }
  static sf_count_t seek(sf_count_t offset, int whence, void* object) {
    const sf_count_t base = whence == SEEK_SET ? 0 : (whence == SEEK_CUR ? tell(object) : length(object));
    if (__builtin_add_overflow(base, offset, &offset) || offset < 0) return -1;
    return self(object).position_ = offset;
  }
  static sf_count_t read(void* room, sf_count_t bytes, void* object) {
    SoundFile& sound = self(object);
    try {
      bytes = sound.file_->read_at(sound.position_, {static_cast<byte*>(room), static_cast<std::size_t>(bytes)});
      sound.position_ += bytes;
      return bytes;
    } catch (const std::exception&) {
      sound.failure_ = std::current_exception();
      return 0;
    }
  }

  std::shared_ptr<File> file_;
  int64 pretended_;
  int64 position_ = 0;
  std::exception_ptr failure_;
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> handle_{nullptr, sf_close};
};

std::string truncation(const File& file, int64 held, int64 stated, const char* unit = "samples") {
  return fmt::format("{}: is truncated: it holds {} of the {} {} that its header states", file.name(), held, stated,
                     unit);
}

/// Gives floats, or 32-bit integers.
class Decompressor : public ByteSource {
 public:
  Decompressor(std::shared_ptr<File> file, Encoding encoding) : sound_(std::move(file)), encoding_(encoding) {}

  std::size_t read(std::span<byte> room) override {
    const int channels = sound_.info.channels;
    const auto frames = static_cast<sf_count_t>(room.size() / sizeof(int) / channels);
    auto* const integers = reinterpret_cast<int*>(room.data());
    const sf_count_t got = encoding_.is_float()
                               ? sf_readf_float(sound_.handle(), reinterpret_cast<float*>(room.data()), frames)
                               : sf_readf_int(sound_.handle(), integers, frames);
    torn_ = sound_.is_torn();
    if (!torn_) sound_.check();
    if (encoding_.spare_bits > 0)
      std::for_each_n(integers, got * channels, [spare = encoding_.spare_bits](int& value) { value >>= spare; });
    ended_ = torn_ || got < frames;
    given_ += got;
    return got * channels * sizeof(int);
  }

  void close(Notes& notes) override {
    const SF_INFO& info = sound_.info;
    // An MP3's length may be an estimate.
    const bool states_length = (info.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_MPEG && info.frames < SF_COUNT_MAX;
    if (ended_ && states_length && given_ < info.frames)
      notes.push_back(truncation(sound_.file(), given_, info.frames));
    else if (torn_) notes.push_back(sound_.file().name() + ": is truncated: its last block is torn or damaged");
  }

 private:
  SoundFile sound_;
  Encoding encoding_;
  int64 given_ = 0;
  bool torn_ = false;
};

std::optional<Encoding> plain_encoding(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_U8: return encoding_named("u8");
    case SF_FORMAT_PCM_S8: return encoding_named("i8");
    case SF_FORMAT_PCM_16: return encoding_named("i16");
    case SF_FORMAT_PCM_24: return encoding_named("i24");
    case SF_FORMAT_PCM_32: return encoding_named("i32");
    case SF_FORMAT_FLOAT: return encoding_named("f32");
    case SF_FORMAT_DOUBLE: return encoding_named("f64");
    default: return {};
  }
}

bool is_one_of(int format, std::initializer_list<int> containers) {
  return std::ranges::count(containers, format & SF_FORMAT_TYPEMASK) > 0;
}

Extent plain_extent(SoundFile& sound, int frame_bytes) {
  Extent extent{sound.first_sample_offset(), min<int64>(sound.info.frames, endless / frame_bytes) * frame_bytes};
  if (!sound.file().regular()) {
    if (extent.bytes == 0 || extent.bytes >= placeholder_bytes) extent.bytes = endless;
    return extent;
  }
  constexpr int64 most_trailing_chunks = 16 << 20;
  const int64 rest = sound.file().size() - extent.offset - extent.bytes;
  const bool torn = rest > extent.bytes % 2 && rest < min(frame_bytes, 8);
  const bool outgrown = is_one_of(sound.info.format, {SF_FORMAT_WAV, SF_FORMAT_WAVEX}) &&
                        extent.bytes >= placeholder_bytes && rest > most_trailing_chunks;
  if (torn || outgrown || rest < 0) extent.bytes = max<int64>(extent.bytes + rest, 0);
  return extent;
}

/// libsndfile takes the length of a W64 file's samples from the size of the file, whatever its header states.
Notes w64_truncation(const File& file) {
  constexpr int64 size_offset = 16;
  int64 stated = 0;
  file.read_at(size_offset, {reinterpret_cast<byte*>(&stated), sizeof stated});
  if (stated <= round_up<int64>(file.size(), 8) || stated >= unbounded_bytes) return {};
  return {truncation(file, file.size(), stated, "bytes")};
}

/// `frame_bytes` is 0 for a compressed file, whose frames may be smaller than a byte.
Notes truncation_notes(const std::shared_ptr<File>& file, const SF_INFO& info, int frame_bytes) {
  if (!file->regular()) return {};
  if (is_one_of(info.format, {SF_FORMAT_W64})) return w64_truncation(*file);
  if (is_one_of(info.format, {SF_FORMAT_OGG}) && info.frames == SF_COUNT_MAX)
    return {file->name() + ": is truncated: its last page is missing or torn"};
  if (!is_one_of(info.format,
                 {SF_FORMAT_WAV, SF_FORMAT_WAVEX, SF_FORMAT_RF64, SF_FORMAT_AIFF, SF_FORMAT_AU, SF_FORMAT_CAF}))
    return {};
  const SoundFile whole(file, unbounded_bytes);
  const int64 stated = whole.handle() == nullptr ? 0 : min<int64>(whole.info.frames, unbounded_bytes);
  const bool unknown =
      frame_bytes > 0 ? is_placeholder(stated * frame_bytes) : stated * info.channels >= placeholder_bytes;
  if (stated <= info.frames || unknown) return {};
  return {truncation(*file, info.frames, stated)};
}

Encoding decompressed_encoding(const SF_INFO& info, Element element) {
  const auto plain = plain_encoding(info.format);
  const int codec = info.format & SF_FORMAT_SUBMASK;
  const bool lossy = codec == SF_FORMAT_VORBIS || codec == SF_FORMAT_OPUS || is_one_of(info.format, {SF_FORMAT_MPEG});
  if (element == Element::any || encoding_of(element).is_float() || lossy || (plain && plain->is_float())) return {};
  int bits = plain ? plain->bits() : 16;
  if (codec == SF_FORMAT_ALAC_20 || codec == SF_FORMAT_ALAC_24) bits = 24;
  if (codec == SF_FORMAT_ALAC_32) bits = 32;
  return {.kind = Encoding::Kind::integer, .spare_bits = 32 - bits};
}

}  // namespace

Origin sound_origin(const ReadRequest& request) {
  const auto file = File::to_read(request.path);
  SoundFile sound(file);
  const SF_INFO& info = sound.info;
  Origin origin{.shape = channel_shape(info.channels), .rate = 1.0 * info.samplerate};
  const auto reopen = reopener(request.path, file);
  const auto plain = plain_encoding(info.format);
  // For the others, libsndfile reads on past the header.
  if (!file->regular() && !(plain && is_one_of(info.format, {SF_FORMAT_WAV, SF_FORMAT_WAVEX, SF_FORMAT_AU})))
    refuse("{}: of the sound formats, only uncompressed WAV and AU can come through a pipe", file->name());
  origin.notes = truncation_notes(file, info, plain ? plain->bytes * info.channels : 0);
  if (plain && is_one_of(info.format, {SF_FORMAT_WAV, SF_FORMAT_WAVEX, SF_FORMAT_RF64, SF_FORMAT_W64, SF_FORMAT_AIFF,
                                       SF_FORMAT_AU, SF_FORMAT_CAF})) {
    origin.encoding = *plain;
    origin.encoding.big_endian = sf_command(sound.handle(), SFC_RAW_DATA_NEEDS_ENDSWAP, nullptr, 0) != 0;
    const Extent extent = plain_extent(sound, plain->bytes * info.channels);
    origin.bytes = extent.bytes == endless ? 0 : extent.bytes;
    origin.open = [reopen, extent] { return file_source(reopen(), {extent}); };
    return origin;
  }
  origin.cost = 5;
  origin.encoding = decompressed_encoding(info, request.element);
  if (info.frames < INT64_MAX / 4 / info.channels) origin.bytes = info.frames * info.channels * 4;
  origin.open = [reopen, encoding = origin.encoding] { return std::make_unique<Decompressor>(reopen(), encoding); };
  return origin;
}

}  // namespace weir::io
