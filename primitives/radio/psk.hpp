#pragma once

#include "primitives/radio/samples.hpp"

namespace weir::boxes {

/// The phases of 2, 4 or 8 points on a circle. Four points lie on the diagonals; otherwise the first is at 1.
struct PskPoints {
  int bits = 1;

  static PskPoints of_order(Setup& setup, const Param<int>& order) {
    setup.require(order == 2 || order == 4 || order == 8, order, "must be 2, 4 or 8");
    return {__builtin_ctz(order)};
  }
  std::uint32_t first() const { return bits == 2 ? 1U << 29 : 0; }
  std::uint32_t step(std::uint32_t points) const { return points << (32 - bits); }
  std::uint32_t nearest_step(std::uint32_t phase) const { return (phase + step(1) / 2) >> (32 - bits); }
};

/// Maps bits to phase-shift keying symbols, Gray-coded, the most significant bit first. A `fir` with `up` shapes them.
///
///   k ^ (k >> 1) = the next log2(order) bits; if differential, k = cumsum(k)
///   y = exp(2j * pi * k / order), turned by 45 degrees for order 4
///
/// Example: {box: psk_mod, order: 4}
struct psk_mod : Box {
  Input<int> in;
  Output<complex> out;
  Param<int> order{2};              ///< 2, 4 or 8 points.
  Param<bool> differential{false};  ///< The bits choose the change of phase, so the receiver needs no reference.
  PskPoints points;
  WEIR_MEMBERS(in, out, order, differential, points);
  std::uint32_t point = 0;

  void Configure(Setup& setup) {
    points = PskPoints::of_order(setup, order);
    in.rate = points.bits;
  }
  void Apply() {
    if (points.bits == 1) map<1>();
    else if (points.bits == 2) map<2>();
    else map<3>();
  }

 private:
  /// table[k % Size], by masks, which vectorise where a look-up does not.
  template <int Size> static int64 chosen(const int64* table, int64 k) {
    if constexpr (Size == 1) {
      return *table;
    } else {
      const int64 low = chosen<Size / 2>(table, k), high = chosen<Size / 2>(table + Size / 2, k);
      return low ^ ((low ^ high) & -(k >> __builtin_ctz(Size / 2) & 1));
    }
  }
  template <int Bits> void map() {
    constexpr PskPoints circle{Bits};
    int64 symbols[1 << Bits];
    for (int k = 0; k < 1 << Bits; ++k)
      symbols[k] = __builtin_bit_cast(int64, math::phasor(circle.first() + circle.step(k)));
    const int* __restrict bits = in;
    complex* __restrict y = out;
    in_tiles(granularity, [&](int first, int count) {
      std::uint32_t numbers[tile];
      for (int i = 0; i < count; ++i) {
        std::uint32_t k = 0;
        for (int b = 0; b < Bits; ++b) k = k << 1 | ((k & 1) ^ (bits[(first + i) * Bits + b] != 0));
        numbers[i] = k;
      }
      if (differential)
        for (int i = 0; i < count; ++i) numbers[i] = point += numbers[i];
      for (int i = 0; i < count; ++i) {
        const int64 symbol = chosen<1 << Bits>(symbols, numbers[i]);
        __builtin_memcpy(static_cast<void*>(y + first + i), &symbol, sizeof symbol);
      }
    });
  }
};
WEIR_BOX(psk_mod);

/// Gives the bits of the nearest phase-shift keying symbol; it undoes `psk_mod`.
///
/// Example: {box: psk_demod, order: 4}
struct psk_demod : Box {
  Input<complex> in{{.history = 1}};
  Output<int> out;
  Param<int> order{2};              ///< 2, 4 or 8 points.
  Param<bool> differential{false};  ///< Reads the change of phase from the symbol before.
  PskPoints points;
  WEIR_MEMBERS(in, out, order, differential, points);

  void Configure(Setup& setup) {
    points = PskPoints::of_order(setup, order);
    out.rate = points.bits;
  }
  void Apply() const {
    if (points.bits == 1) decide<1>();
    else if (points.bits == 2) decide<2>();
    else decide<3>();
  }

 private:
  template <int Bits> void decide() const {
    int* __restrict bits = out;
    const std::uint32_t follows = differential ? ~0U : 0, reference = differential ? 0 : points.first();
    in_tiles(granularity, [&](int first, int count) {
      std::uint32_t phases[tile + 1];
      for (int i = 0; i <= count; ++i) phases[i] = phase_of(in[first + i - 1]);
      if (position() + first == 0) phases[0] = points.first();
      for (int i = 0; i < count; ++i) {
        const std::uint32_t k = points.nearest_step(phases[i + 1] - (phases[i] & follows) - reference);
        for (int b = 0; b < Bits; ++b)
          bits[(first + i) * Bits + b] = static_cast<int>((k ^ k >> 1) >> (Bits - 1 - b) & 1);
      }
    });
  }
};
WEIR_BOX(psk_demod);

}  // namespace weir::boxes
