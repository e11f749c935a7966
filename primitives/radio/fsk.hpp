#pragma once

#include "primitives/radio/fsk_kernel.hpp"
#include "primitives/radio/samples.hpp"

namespace weir::boxes {

/// The matched filters of frequency-shift keying: how much of each tone lies in the symbol centred on each sample.
///
///   y[n, k] = mean(x[n + m] * exp(-2j * pi * tones[k] * m / rate)) over abs(m) <= rate / baud / 2
///
/// Example: {box: fsk_filters, tones: [-500, 500], baud: 1200}
struct fsk_filters : Box {
  Input<complex> in{{.pad = Pad::until_empty}};
  Output<complex> out;
  Table<float> tones;       ///< In hertz. Centre them on 0 with `shift`, so that the outputs turn slowly.
  Param<double> baud;       ///< Symbols a second.
  Constants<complex> taps;  ///< For each tone, from the centre on.
  WEIR_MEMBERS(in, out, tones, baud, taps);

  void Configure(Setup& setup);
  void Apply() const {
    for (int k = 0; k < tones.size(); ++k)
      kernels::match_tone(in, &taps[k * (in.history + 1)], in.history, &out[k], tones.size(), granularity);
  }
};
WEIR_BOX(fsk_filters);

/// Decides between two tones, from `fsk_filters` sampled once a symbol: 1 for the second tone. Where the sender's phase
/// is continuous, each symbol predicts the phase of the next, and the likeliest sequence gains about 3 dB on comparing
/// magnitudes. It gives one guess for each pair of `memories` and `twists`.
///
///   r[n] = memory * r[n-1] * (the turn between the two symbols' centres) + x[n, bit[n]] * gain[bit[n]]
///   bit = the sequence with the greatest sum(abs(r[n]) - memory * abs(r[n-1]))
///
/// Example: {box: fsk_slicer, tones: [-500, 500], memories: [0, 0.7], twists: [-6, 0, 6]}
struct fsk_slicer : Box {
  static constexpr int abreast = 8;
  /// For several guesses, the best sequence that ends in one of the tones.
  struct Paths {
    float re[abreast], im[abreast], strength[abreast];  ///< Of r.
    std::uint32_t bits[abreast];
  };
  struct Guesses {
    Paths ending[2];
    float lead[abreast];  ///< Of the second path's sum over the first's.
    float memory[abreast];
    float gain[abreast];
  };
  Input<complex> in{{.lookahead = 12, .shape = any_shape, .pad = Pad::until_empty}};
  Output<int> out;
  Table<float> tones;             ///< The two tones, as given to `fsk_filters`.
  Table<float> memories;          ///< From 0, which compares magnitudes, to below 1, which needs exact tones.
  Table<float> twists{optional};  ///< Decibels by which the second tone may be the weaker.
  complex turns[3];               ///< By the sum of two neighbouring bits.
  Work<Guesses> groups;
  WEIR_MEMBERS(in, out, tones, memories, twists, turns, groups);

  void Configure(Setup& setup);
  void Reset();
  void Apply();

 private:
  void extend(Guesses& guesses, const complex* x) const;
};
WEIR_BOX(fsk_slicer);

}  // namespace weir::boxes
