#pragma once

#include <weir/box.hpp>

#include "primitives/protocols/bit_words.hpp"

namespace weir::boxes {

inline kernels::ShiftRegister register_with(Setup& setup, const Table<int>& delays) {
  setup.require(!delays.empty(), delays, "cannot be empty");
  kernels::ShiftRegister made;
  for (const int delay : delays) {
    setup.require(delay >= 1 && delay <= 64, delays, "must each be from 1 to 64: the polynomial's powers, without 0");
    made.taps ^= 1ULL << (delay - 1);
  }
  return made;
}

/// A self-synchronising scrambler, which breaks up runs of equal bits.
///
///   y[n] = x[n] ^ y[n - delays[0]] ^ y[n - delays[1]] ...
///
/// Example: {box: scramble, delays: [12, 17]}
struct scramble : Box {
  Input<int> in;
  Output<int> out{{.in_place = true}};
  Table<int> delays;  ///< The polynomial's powers: [12, 17] for G3RUH, [18, 23] for V.34, [39, 58] for 10G Ethernet.
  kernels::ShiftRegister sent;
  WEIR_MEMBERS(in, out, delays, sent);

  void Configure(Setup& setup) { sent = register_with(setup, delays); }
  void Apply() {
    kernels::change_words(in, out, granularity, [&](std::uint32_t word, int count) { return sent.feed(word, count); });
  }
};
WEIR_BOX(scramble);

/// Undoes `scramble` in each channel, wherever in the stream it starts.
///
///   y[n] = x[n] ^ x[n - delays[0]] ^ x[n - delays[1]] ...
///
/// Example: {box: descramble, delays: [12, 17]}
struct descramble : Box {
  Input<int> in{{.shape = same_shape}};
  Output<int> out;
  Table<int> delays;  ///< As given to `scramble`.
  WEIR_MEMBERS(in, out, delays);

  void Configure(Setup& setup) {
    register_with(setup, delays);
    for (const int delay : delays) in.history = max(in.history, delay);
  }
  void Apply() const {
    for (int i = 0; i < elements(in); ++i) out[i] = in[i] != 0;
    for (const int delay : delays) {
      const int* earlier = in.token(-delay);
      for (int i = 0; i < elements(in); ++i) out[i] ^= earlier[i] != 0;
    }
  }
};
WEIR_BOX(descramble);

/// An additive scrambler: flips bits by a pseudo-random sequence. It undoes itself, and spreads no errors.
///
///   s[n] = s[n - delays[0]] ^ s[n - delays[1]] ..., where s[-k] is bit k-1 of seed
///   y = x ^ s
///
/// Example: {box: randomize, delays: [4, 7], seed: 127}
struct randomize : Box {
  Input<int> in;
  Output<int> out{{.in_place = true}};
  Table<int> delays;      ///< The polynomial's powers: [4, 7] for 802.11, [14, 15] for DVB.
  Param<int64> seed{-1};  ///< The bits before the sequence; all ones unless given.
  Param<int> period{0};   ///< Bits after which the sequence starts again; 0 for never.
  kernels::ShiftRegister start;
  WEIR_MEMBERS(in, out, delays, seed, period, start);
  kernels::ShiftRegister sequence;
  int64 left = 0;

  void Configure(Setup& setup) {
    setup.require(seed != 0, seed, "cannot be 0, which gives only zeros");
    setup.require(period >= 0, period, "cannot be negative");
    start = register_with(setup, delays);
    for (int k = 0; k < 64; ++k) start.bits = start.bits << 1 | (seed >> k & 1);
  }
  void Apply() {
    for (int g = 0, run = 0; g < granularity; g += run, left -= run) {
      if (left == 0) {
        sequence = start;
        left = period > 0 ? *period : endless;
      }
      run = static_cast<int>(min<int64>(granularity - g, left));
      kernels::change_words(&in[g], &out[g], run,
                            [&](std::uint32_t word, int count) { return word ^ sequence.feed(0, count); });
    }
  }
};
WEIR_BOX(randomize);

}  // namespace weir::boxes
