#pragma once

#include "primitives/radio/samples.hpp"

namespace weir::boxes {

/// Silences each channel while its power is low.
///
///   p += (abs(x)**2 - p) * (1 - exp(-1 / (rate * time)))
///   y = x from when 10*log10(p) rises above level until it falls to level - hysteresis, else 0
///
/// Example: {box: squelch, level: -40}
template <class T> struct squelch : Box {
  Input<T> in{{.shape = same_shape}};
  Output<T> out{{.in_place = true}};
  Param<float, live> level;             ///< Decibels at which a channel opens.
  Param<float, live> hysteresis{3.0F};  ///< It closes this many decibels lower.
  Param<float> time{0.005F};            ///< Seconds over which power is averaged.
  Param<bool> relative{false};          ///< Counts `level` from the quietest channel, not from full scale.
  Work<float> powers, earlier_powers;
  Work<int> open;
  float step = 0;
  WEIR_MEMBERS(in, out, level, hysteresis, time, relative, powers, earlier_powers, open, step);
  float opening = 0;
  float closing = 0;
  int64 settling = 0;

  void Configure(Setup& setup) {
    const int64 channels = setup[in].token.shape.elements();
    setup.require(time > 0, time, "must be above 0");
    setup.require(hysteresis >= 0, hysteresis, "cannot be negative");
    setup.require(!relative || channels > 1, relative, "compares channels, and the input has only one");
    step = smoothing(time, setup.sample_rate());
    setup.reserve(powers, channels);
    setup.reserve(earlier_powers, channels);
    setup.reserve(open, channels);
  }
  void Reset() {
    // Averages of a few samples differ too much to be compared.
    if (relative) settling = static_cast<int64>(min(1 / step, 1e15F));
    Update();
  }
  void Update() {
    opening = math::exp10(level / 10);
    closing = math::exp10((level - hysteresis) / 10);
  }
  void Apply() {
    if (in.width() == 1) return gate_one_channel();
    for (int g = 0; g < granularity; ++g) {
      const T* x = in.token(g);
      for (int c = 0; c < in.width(); ++c) average(powers[c], earlier_powers[c], x[c]);
      const float reference = !relative ? 1 : position() + g < settling ? math::infinity : quietest();
      for (int c = 0; c < in.width(); ++c) open[c] = powers[c] > reference * (open[c] != 0 ? closing : opening);
      for (int c = 0; c < in.width(); ++c) out.token(g)[c] = open[c] != 0 ? x[c] : T{};
    }
  }

 private:
  /// Each power waits on the last for one operation only. What rounding takes from `1 - step` is made up from the
  /// power before that, which is close enough for so small a share.
  void average(float& power, float& earlier, T x) const {
    const float kept = 1 - step, lost = 1 - kept - step;
    const float fresh = math::fma(lost, earlier, step * power_of(tamed(x)));
    earlier = power;
    power = math::fma(kept, power, fresh);
  }
  /// Keeps its state in registers.
  void gate_one_channel() {
    float power = powers[0], earlier = earlier_powers[0];
    bool is_open = open[0] != 0;
    for (int g = 0; g < granularity; ++g) {
      average(power, earlier, in[g]);
      is_open = (power > opening) | (is_open & (power > closing));
      out[g] = is_open ? in[g] : T{};
    }
    powers[0] = power;
    earlier_powers[0] = earlier;
    open[0] = is_open;
  }
  float quietest() const {
    float least = math::infinity;
    for (const float power : powers) least = min(least, power);
    return least;
  }
};
WEIR_BOX(squelch, float, complex);

}  // namespace weir::boxes
