#include "primitives/io/formats/npy.hpp"

#include <charconv>
#include <cstring>

#include "primitives/io/formats/little_endian.hpp"
#include "primitives/io/reader.hpp"
#include "primitives/io/system/file_channels.hpp"

namespace weir::io {
namespace {

using std::string_view;
constexpr string_view magic = "\x93NUMPY";
constexpr std::uint32_t longest_header = 1 << 16;

struct Array {
  Encoding encoding;
  bool column_major = false;
  int64 rows = 1;
  Shape row;

  int element_bytes() const { return encoding.bytes * encoding.parts(); }
  int64 row_bytes() const { return row.elements() * element_bytes(); }
};

string_view after_blanks(string_view text) { return text.substr(min(text.find_first_not_of(" :,L"), text.size())); }

/// The header is a Python dict. This gives its text from the value of `key` on.
string_view value_of(string_view header, string_view key, const std::string& name) {
  const std::size_t at = header.find(key);
  if (at == string_view::npos) refuse("{}: the .npy header has no {}", name, key);
  return after_blanks(header.substr(min(header.size(), at + key.size() + 1)));
}

Encoding parse_type(string_view value, const std::string& name) {
  if (value.starts_with('[')) refuse("{}: holds a structured array; save each field as an array of numbers", name);
  const string_view type = value.empty() ? value : value.substr(1, value.find(value[0], 1) - 1);
  int bytes = 0;
  if (type.size() > 2 && type.size() < 5) std::from_chars(type.begin() + 2, type.end(), bytes);
  const string_view kind = bytes == 0 ? "" : type.substr(1, 1);
  auto encoding = encoding_named(kind == "c" ? fmt::format("cf{}", 4 * bytes)
                                             : fmt::format("{}{}", kind == "b" ? "u" : kind, 8 * bytes));
  if (!encoding || encoding->bytes == 3)
    refuse("{}: the NumPy type {} is not one of numbers that can be read", name, type.substr(0, 20));
  encoding->big_endian = type[0] == '>';
  encoding->unscaled = kind == "b";
  return *encoding;
}

Array parse_header(string_view header, const std::string& name) {
  Array array{.encoding = parse_type(value_of(header, "descr", name), name),
              .column_major = value_of(header, "fortran_order", name).starts_with("True")};
  string_view shape = value_of(header, "shape", name);
  if (!shape.starts_with('(')) refuse("{}: the .npy header's shape is damaged", name);
  shape.remove_prefix(1);
  for (bool first = true; !(shape = after_blanks(shape)).starts_with(')'); first = false) {
    int64 length = -1;
    shape = {std::from_chars(shape.begin(), shape.end(), length).ptr, shape.end()};
    if (length < 0) refuse("{}: the .npy header's shape is damaged", name);
    if (first) array.rows = length;
    else if (array.row.rank == Shape::max_rank) refuse("{}: has more than {} axes", name, Shape::max_rank + 1);
    else if (length == 0 || length > max_token_bytes / array.row_bytes())
      refuse("{}: its rows are empty, or pass the limit of {} MiB; the first axis is time", name,
             max_token_bytes >> 20);
    else array.row.axes[array.row.rank++] = static_cast<int>(length);
  }
  if (array.rows > endless / 2 / array.row_bytes()) refuse("{}: the .npy header's shape is damaged", name);
  return array;
}

std::string read_header(File& file) {
  const std::string start = file.take(magic.size() + 2);
  if (start.size() < magic.size() + 2 || !start.starts_with(magic)) refuse("{}: is not a .npy file", file.name());
  std::uint32_t length = 0;
  file.take(start[magic.size()] == 1 ? 2 : 4).copy(reinterpret_cast<char*>(&length), sizeof length);
  if (length > longest_header) refuse("{}: the .npy header is longer than {} bytes", file.name(), longest_header);
  return file.take(length);
}

/// Gives the rows of a column-major array, turning a block of them at a time.
class Transposer : public ByteSource {
 public:
  Transposer(std::shared_ptr<File> file, int64 offset, const Array& array)
      : file_(std::move(file)),
        offset_(offset),
        array_(array),
        block_rows_(clamp<int64>(max<int64>(chunk_bytes / array.row_bytes(), 256), 1,
                                 max<int64>(block_limit / array.row_bytes(), 1))),
        column_(block_rows_ * array.element_bytes()),
        block_(min(block_rows_, array.rows) * array.row_bytes()) {
    ended_ = array.rows == 0;
  }

  std::size_t read(std::span<byte> room) override {
    if (ready_.empty()) turn_block();
    const std::size_t bytes = min(room.size(), ready_.size());
    std::memcpy(room.data(), ready_.data(), bytes);
    ready_ = ready_.subspan(bytes);
    ended_ = ready_.empty() && next_row_ == array_.rows;
    return bytes;
  }

 private:
  static constexpr int64 block_limit = 16 << 20;

  /// Where the file's column of this number stands in a row.
  int64 place_of(int64 column) const {
    int64 place = 0;
    for (int axis = 0; axis < array_.row.rank; column /= array_.row[axis++])
      place = place * array_.row[axis] + column % array_.row[axis];
    return place;
  }

  template <int Bytes> void spread(int64 rows, byte* place) const {
    const int64 stride = array_.row_bytes();
    const byte* const column = column_.data();
    for (int64 row = 0; row < rows; ++row) std::memcpy(place + row * stride, column + row * Bytes, Bytes);
  }

  void turn_block() {
    const int64 rows = min(block_rows_, array_.rows - next_row_);
    const int bytes = array_.element_bytes();
    for (int64 column = 0; column < array_.row.elements(); ++column) {
      const auto room = std::span(column_).first(rows * bytes);
      if (file_->read_at(offset_ + (column * array_.rows + next_row_) * bytes, room) < room.size())
        refuse("{}: the file shrank while it was being read", file_->name());
      byte* const place = &block_[place_of(column) * bytes];
      switch (bytes) {
        case 1: spread<1>(rows, place); break;
        case 2: spread<2>(rows, place); break;
        case 4: spread<4>(rows, place); break;
        case 8: spread<8>(rows, place); break;
        default: spread<16>(rows, place);
      }
    }
    next_row_ += rows;
    ready_ = std::span(block_).first(rows * array_.row_bytes());
  }

  std::shared_ptr<File> file_;
  int64 offset_;
  Array array_;
  int64 block_rows_;
  int64 next_row_ = 0;
  std::vector<byte> column_;
  std::vector<byte> block_;
  std::span<const byte> ready_;
};

std::string header_for(const Array& array, int64 bytes) {
  constexpr std::size_t header_bytes = 192;
  const Encoding& encoding = array.encoding;
  std::string text = fmt::format(
      "{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({},", encoding.big_endian ? '>' : '<',
      encoding.complex ? 'c' : static_cast<char>(encoding.kind), array.element_bytes(), bytes / array.row_bytes());
  for (int axis = 0; axis < array.row.rank; ++axis) text += fmt::format(" {},", array.row[axis]);
  text = fmt::format("{:<{}}\n", text + ")}", header_bytes - magic.size() - 5);
  return std::string(magic) + little_endian(1, 2) + little_endian(text.size(), 2) + text;
}

}  // namespace

Origin npy_origin(const ReadRequest& request) {
  const auto file = File::to_read(request.path);
  Array array = parse_header(read_header(*file), file->name());
  const bool unfinished = array.rows == 0 && !array.column_major && file->size() - file->taken() >= array.row_bytes();
  if (unfinished) array.rows = (file->size() - file->taken()) / array.row_bytes();
  const Extent extent{file->taken(), array.rows * array.row_bytes()};
  if (file->regular() && file->size() - extent.offset < extent.bytes)
    refuse("{}: is cut short: its header states {} rows, and it holds {}", file->name(), array.rows,
           (file->size() - extent.offset) / array.row_bytes());
  Origin origin{.encoding = array.encoding, .shape = array.row, .bytes = extent.bytes};
  if (const int64 rest = file->size() - extent.offset - extent.bytes; rest > 0)
    origin.notes = {fmt::format("{}: {} bytes after the array were left out", file->name(), rest)};
  if (unfinished)
    origin.notes.push_back(
        fmt::format("{}: was never closed: its header states no rows, and {} were read", file->name(), array.rows));
  const auto reopen = reopener(request.path, file);
  if (!array.column_major || array.row.elements() == 1) origin.open = [=] { return file_source(reopen(), {extent}); };
  else if (file->regular()) origin.open = [=] { return std::make_unique<Transposer>(reopen(), extent.offset, array); };
  else refuse("{}: an array in Fortran order cannot be read from a pipe", file->name());
  return origin;
}

Destination npy_destination(const WriteRequest& request) {
  Array array{.encoding = request.stored_encoding(), .row = request.token.shape};
  if (array.encoding.bytes == 3) refuse("{}: NumPy has no 24-bit type", request.path);
  const Encoding stored = array.encoding;
  if (array.encoding.complex && !array.encoding.is_float()) {  // NumPy has no complex integers.
    if (array.row.rank == Shape::max_rank)
      refuse("{}: would have more than {} axes", request.path, Shape::max_rank + 1);
    array.encoding.complex = false;
    array.row.axes[array.row.rank++] = 2;
  }
  const Wrapping wrapping{.header = [array](int64 bytes) { return header_for(array, bytes == endless ? 0 : bytes); },
                          .needs_rewriting = true};
  return {.encoding = stored, .open = [path = request.path, wrapping] { return file_sink(path, wrapping); }};
}

}  // namespace weir::io
