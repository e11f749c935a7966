#include <algorithm>
#include <cstring>

#include "primitives/io/formats/text_scanner.hpp"
#include "primitives/io/system/file_channels.hpp"

namespace weir::io {
namespace {

/// The start of `text` that more input cannot change: whole lines, or else whole words.
std::string_view settled(std::string_view text, bool ended) {
  if (ended) return text;
  const std::size_t line_end = text.find_last_of("\r\n");
  if (line_end != std::string_view::npos || text.size() < text_sample_bytes) return text.substr(0, line_end + 1);
  std::size_t word_end = text.find_last_of(" \t;");
  if (word_end == std::string_view::npos) word_end = text.rfind(',');
  return word_end == std::string_view::npos ? text : text.substr(0, word_end + 1);
}

bool holds_marks(std::string_view text) {
  return std::ranges::any_of(std::string_view(".,;"), [&](char mark) { return text.find(mark) != text.npos; });
}

void require_utf8(std::string_view text, const std::string& name) {
  if (text.find('\0') != std::string_view::npos)
    refuse("{}: is not UTF-8 text; if it is UTF-16 or a workbook, save it as UTF-8 CSV", name);
}

struct TextPlan : TextHints {
  Encoding encoding;
  int64 columns = 0;
  bool allows_complex = false;
  bool flattens = false;  ///< A pipe, whose columns could not be counted when the graph was loaded.
};

class TextSource : public ByteSource {
 public:
  TextSource(std::unique_ptr<ByteSource> text, TextPlan plan) : text_(std::move(text)), plan_(std::move(plan)) {}

  std::size_t read(std::span<byte> room) override {
    for (;;) {
      const std::size_t got = ready_.empty() ? 0 : scan(room);
      if (ready_.empty() && text_->ended()) {
        if (scanner_) scanner_->finish();
        ended_ = true;
      }
      if (got > 0 || ended_ || !refill()) return got;
    }
  }

  void wake_when_ready(Doorbell& doorbell) override { text_->wake_when_ready(doorbell); }

  void close(Notes& notes) override {
    text_->ring_now();
    if (ended_ && !scanner_) notes.push_back(plan_.name + ": holds no numbers");
    if (scanner_ && plan_.flattens && scanner_->rows().count > 1 && scanner_->rows().columns > 1 &&
        !scanner_->rows().ragged)
      notes.push_back(fmt::format("{}: its {} columns were read as one channel; set channels", plan_.name,
                                  scanner_->rows().columns));
  }

 private:
  std::size_t scan(std::span<byte> room) {
    const auto into = [&]<class Number>(Number) {
      const std::span numbers(reinterpret_cast<Number*>(room.data()), room.size() / sizeof(Number));
      return scanner_->scan(ready_, numbers) * sizeof(Number);
    };
    if (!plan_.encoding.is_float()) return into(int64{});
    return plan_.encoding.bytes == sizeof(float) ? into(float{}) : into(double{});
  }

  /// False if nothing has arrived.
  bool refill() {
    held_ -= settled_;
    std::memmove(buffer_.get(), &buffer_[settled_], held_);
    settled_ = 0;
    if (held_ == text_sample_bytes) refuse("{}: has no number in its first {} bytes", plan_.name, held_);
    const std::size_t got = text_->read({reinterpret_cast<byte*>(&buffer_[held_]), text_sample_bytes - held_});
    held_ += got;
    std::string_view text = settled({buffer_.get(), held_}, text_->ended());
    const std::size_t bytes = text.size();
    if (scanner_ && !has_marks_) judge_late_commas(text);
    if (scanner_ || start(text)) std::tie(ready_, settled_) = std::pair(text, bytes);
    return got > 0 || text_->ended();
  }

  bool start(std::string_view& text) {
    require_utf8(text, plan_.name);
    const Preamble preamble = find_preamble(text);
    text.remove_prefix(preamble.bytes);
    if (text.empty()) return false;
    if (plan_.flattens && preamble.names_columns())
      refuse("{}: its heading names columns, and a pipe's cannot be counted in advance; set channels", plan_.name);
    const Dialect dialect = find_dialect(text, preamble, plan_);
    has_marks_ = holds_marks(text) || !plan_.decimal.empty();
    if (dialect.complex && !plan_.allows_complex) refuse("{}: holds complex numbers; set type: complex", plan_.name);
    scanner_.emplace(plan_.name, dialect, preamble.lines, plan_.columns);
    return true;
  }

  /// Whole numbers alone show no dialect, and may be all that has come through a pipe at first.
  void judge_late_commas(std::string_view text) {
    has_marks_ = holds_marks(text);
    if (has_marks_ && find_dialect(text, {.lines = scanner_->lines_read()}, plan_).decimal_comma &&
        !scanner_->dialect().decimal_comma)
      refuse("{}: has decimal commas after line {}; set decimal: comma", plan_.name, scanner_->lines_read());
  }

  std::unique_ptr<ByteSource> text_;
  TextPlan plan_;
  bool has_marks_ = false;  ///< A point, comma or semicolon has shown the dialect.
  std::optional<TextScanner> scanner_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(text_sample_bytes);
  std::size_t held_ = 0;
  std::size_t settled_ = 0;
  std::string_view ready_;  ///< What is settled and not yet scanned.
};

/// Finds whether the numbers are complex, and whether their lines are tokens.
void survey(const File& file, const ReadRequest& request, TextPlan& plan, Origin& origin) {
  const std::string sample = file.text_at(0, min<int64>(file.size(), text_sample_bytes));
  const bool whole = sample.size() < text_sample_bytes;
  std::string_view text = settled(sample, whole);
  require_utf8(text, plan.name);
  const Preamble preamble = find_preamble(text);
  text.remove_prefix(preamble.bytes);
  const Dialect dialect = find_dialect(text, preamble, plan);
  TextScanner scanner(plan.name, dialect, preamble.lines, 0);
  for (double numbers[256]; !text.empty();) scanner.scan(text, std::span<double>(numbers));
  if (whole && (request.is_table || !scanner.is_torn())) scanner.finish();

  origin.encoding.complex = plan.allows_complex = dialect.complex;
  const TextScanner::Rows& rows = scanner.rows();
  if (request.shape || rows.count == 0 || (rows.count == 1 && !preamble.names_columns())) return;
  if (rows.ragged && !preamble.names_columns() && !rows.same_separators) {
    if (!request.is_table) origin.notes = {plan.name + ": its lines differ in length, so it was read as one channel"};
    return;
  }
  plan.columns = rows.columns;
  origin.shape = channel_shape(static_cast<int>(rows.columns));
}

}  // namespace

Origin text_origin(const ReadRequest& request, const FileStatus& status) {
  Encoding encoding = encoding_of(request.element == Element::any ? Element::f32 : request.element);
  const bool expects_columns =
      !encoding.is_float() || encoding.complex || (request.shape && request.shape->elements() > 1);
  TextPlan plan{{status.name, request.decimal, expects_columns, !status.regular}};
  plan.allows_complex = encoding.complex;
  plan.flattens = plan.is_pipe && !request.shape && !encoding.complex;
  encoding.complex = false;
  if (!encoding.is_float()) encoding = encoding_of(Element::i64);
  plan.encoding = encoding;
  Origin origin{.encoding = encoding, .cost = 25};
  if (status.regular) survey(*File::to_read(request.path), request, plan, origin);
  origin.open = [path = request.path, plan] { return std::make_unique<TextSource>(whole_file_source(path), plan); };
  return origin;
}

}  // namespace weir::io
