// Streams carry a bit in an `int`. These take them a word at a time, with the earliest bit lowest.
#pragma once

#include <weir/numbers.hpp>

namespace weir::kernels {

inline constexpr int word_bits = 32;

/// A word whose first `count` bits are set, from 0 to `word_bits`.
constexpr std::uint32_t first_bits(int count) { return static_cast<std::uint32_t>((1ULL << count) - 1); }

/// `count` bits that lie `step` apart.
inline std::uint32_t packed(const int* bits, int count, int step = 1) {
  std::uint32_t word = 0;
  for (int i = 0; i < count; ++i, bits += step) word |= static_cast<std::uint32_t>(*bits != 0) << i;
  return word;
}

inline void unpack(std::uint32_t word, int* bits, int count) {
  for (int i = 0; i < count; ++i) bits[i] = static_cast<int>(word >> i & 1);
}

/// Gives `change(word, count)` for each word of the input. `out` is `in`, or apart from it.
template <class Change> void change_words(const int* in, int* out, int count, Change change) {
  for (; count >= word_bits; count -= word_bits, in += word_bits, out += word_bits)
    unpack(change(packed(in, word_bits), word_bits), out, word_bits);
  if (count > 0) unpack(change(packed(in, count), count), out, count);
}

/// The latest bits of a sequence, and which of them feed back.
struct ShiftRegister {
  unsigned long long taps = 0;  ///< Bit k is for a delay of k + 1.
  unsigned long long bits = 0;  ///< The latest is the highest.

  /// y[n] = x[n] ^ y[n - delay] ^ ..., for 1 to `word_bits` bits. The word's other bits mean nothing.
  std::uint32_t feed(std::uint32_t word, int count) {
    for (auto left = taps; left != 0; left &= left - 1) word ^= bits >> (63 - __builtin_ctzll(left));
    // Modulo 2, p(D)² = p(D²), so 1 / p(D) = p(D) p(D²) p(D⁴) ...; factors whose delays pass the word's end are 1.
    for (int round = 0; std::uint32_t left = taps & first_bits((count - 1) >> round); ++round)
      for (const std::uint32_t before = word; left != 0; left &= left - 1)
        word ^= before << ((__builtin_ctz(left) + 1) << round);
    bits = bits >> count | static_cast<unsigned long long>(word) << (64 - count);
    return word;
  }
};

}  // namespace weir::kernels
