#include "primitives/protocols/pocsag.hpp"

namespace weir::boxes {
namespace {

using namespace pocsag;

constexpr int batch_words = 16;
constexpr float clear_signal = 0.95F;
constexpr float least_log_odds = 10;

/// Some codeword is near anything, so noise is told from a weak word by how well it fits. Silence slices to all zeros
/// or all ones, which are codewords too.
bool is_believable(const Reading& reading, bool trusted) {
  if (reading.word == 0 || ~reading.word == 0) return false;
  if (reading.corrected == 0 && trusted) return reading.fit > 0.7F;
  if (reading.corrected <= 2 && reading.clarity > clear_signal) return true;  // Clicks, on a clear signal.
  // The log of the odds against the next best word is 2 * margin * (signal / noise), and the fit gives that ratio.
  const float signal = reading.fit * reading.fit;
  return reading.fit > (trusted ? 0.85F : 0.9F) && 2 * reading.margin * signal > least_log_odds * (1 - signal);
}

}  // namespace

void pocsag_deframe::last_word(const Guess& guess, SoftWord& soft) const {
  for (int b = 0; b < word_bits; ++b) soft[b] = polarity * guess.soft[(clock + word_bits - 1 - b) % word_bits];
}

/// After a preamble, a poor sync word will do. Inside a batch, where it means that a bit has slipped, only a true one.
bool pocsag_deframe::finds_sync() {
  for (const Guess& guess : guesses) {
    const int wrong = __builtin_popcount(static_cast<std::uint32_t>(guess.recent) ^ sync_word);
    const int preamble = __builtin_popcount(static_cast<std::uint32_t>(guess.recent >> word_bits) ^ 0xAAAAAAAA);
    const int allowed = min(preamble, word_bits - preamble) <= 4 ? 4 : batch_bits == hunting ? 2 : 0;
    if (min(wrong, word_bits - wrong) > allowed) continue;
    polarity = wrong <= allowed ? 1 : -1;
    return true;
  }
  return false;
}

bool pocsag_deframe::end_page(bool whole, Packet& line) {
  // An address between a damaged word and nothing is more likely noise than a page.
  const bool worth_a_line = in_page && (whole || page[0].length > 0);
  if (worth_a_line) write_line(page[0], chosen, whole, line);
  in_page = false;
  return worth_a_line;
}

bool pocsag_deframe::take_word(Packet& line) {
  const int place = batch_bits / word_bits - 1;
  Reading best;
  for (const Guess& guess : guesses) {
    SoftWord soft;
    last_word(guess, soft);
    const Reading reading = place == batch_words ? Reading{sync_word, fit(soft, sync_word)} : read_word(soft);
    if (reading.fit > best.fit) best = reading;
  }
  if (place == batch_words) {
    trusted = best.fit > 0.6F;
    faded = false;
    batch_bits = trusted ? 0 : hunting;
    // After a clear word, no sync means that the sender has stopped. After a weak one, it may have faded.
    return !trusted && end_page(clear, line);
  }

  clear = best.clarity > clear_signal;
  trusted = is_believable(best, trusted);
  if (!trusted) {
    faded |= best.clarity < 0.9F;
    return end_page(false, line);
  }
  // The clock may slip in a fade, and a codeword that is one bit late is all but another codeword.
  if (best.word == idle_word) faded = false;
  if (faded) return false;
  Page& current = page[0];
  if (best.word >> 31 != 0) {
    if (current.length == Page::most_words) return end_page(false, line);
    if (in_page) current.words[current.length++] = best.word >> 11 & 0xFFFFF;
    return false;
  }
  const bool ended_one = end_page(true, line);
  in_page = best.word != idle_word;
  current.address = static_cast<int>(best.word >> 13 << 3) | place / 2;
  current.function = static_cast<int>(best.word >> 11 & 3);
  current.length = 0;
  return ended_one;
}

bool pocsag_deframe::take_bit(const float* soft, Packet& line) {
  for (Guess& guess : guesses) {
    guess.soft[clock] = *soft;
    guess.recent = guess.recent << 1 | (*soft++ > 0);
  }
  clock = (clock + 1) % word_bits;
  if (batch_bits != hunting) ++batch_bits;
  if (batch_bits != (batch_words + 1) * word_bits && finds_sync()) {
    batch_bits = 0;
    trusted = true;
    faded = false;
    return end_page(false, line);
  }
  return batch_bits != hunting && batch_bits % word_bits == 0 && take_word(line);
}

void pocsag_deframe::Apply() {
  if (avail(in) == 0 && ended(in)) {
    produce(out, end_page(batch_bits >= batch_words * word_bits, out[0]));
    return finish();
  }
  find_packets(*this, in, out, [&](const float* soft, Packet& line) { return take_bit(soft, line); });
}

}  // namespace weir::boxes
