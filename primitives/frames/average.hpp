#pragma once

#include <weir/box.hpp>

#include "primitives/frames/fold.hpp"

namespace weir::boxes {

/// Gives the mean of each whole group of tokens, element by element. Integers keep their type, and round half up.
/// Its rates are fixed, except that a group above 8 MiB is added up as it arrives, and the output is then dynamic.
///
///   y[k] = mean(x[k*count : (k+1)*count], axis=0)
///
/// Example: {box: average, count: 16}
template <class T> struct average : Box {
  using Part = kernels::PartOf<T>;
  using Total = std::conditional_t<std::is_integral_v<T>, int64, double>;
  Input<T> in{{.shape = same_shape}};
  Output<T, dynamic> out;
  Param<int64> count;  ///< Tokens in a group.
  Work<Total> totals;
  Work<int64> added;
  WEIR_MEMBERS(in, out, count, totals, added);

  void Configure(Setup& setup) {
    setup.require(count > 0 && count != endless, count, "must be a number from 1 up");
    const TokenType token = setup[in].token;
    setup[out].sample_rate = setup[in].sample_rate / static_cast<double>(*count);
    setup.conduct.fills_outputs = count <= max<int64>(largest_group / token.bytes(), 1);
    if (setup.conduct.fills_outputs) {
      in.rate = static_cast<int>(*count);
    } else {
      setup.reserve(totals, round_up<int64>(least_totals, token.bytes() / sizeof(Part)));
      setup.reserve(added, 1);
      setup.conduct.group = count;
    }
  }
  void Apply() const {
    if (totals.empty()) kernels::mean_along(out.data(), in.data(), granularity, in.rate, in.width());
    else add_up();
  }
#ifdef WEIR_BOARD  // A program that runs alone has no summary to say so.
  void Finish() const {
    if (!added.empty() && added[0] > 0) note("the last tokens were left over: too few for a whole group");
  }
#endif

 private:
  static constexpr int64 largest_group = 8 << 20;
  static constexpr int least_totals = 256;  // Several tokens' worth, so that adding scalars vectorises too.

  int parts() const { return in.width() * (kernels::Complex<T> ? 2 : 1); }

  void add_up() const {
    const int round = totals.size() / parts();
    for (int g = 0, made = 0; g < granularity;) {
      const int first = static_cast<int>(added[0] % round);
      const int tokens = static_cast<int>(min<int64>(min(granularity - g, round - first), count - added[0]));
      const Part* __restrict x = reinterpret_cast<const Part*>(in.token(g));
      Total* __restrict total = &totals[first * parts()];
      for (int i = 0, n = tokens * parts(); i < n; ++i) total[i] += x[i];
      g += tokens;
      added[0] += tokens;
      if (added[0] == count) give_mean(reinterpret_cast<Part*>(out.token(made++)));
    }
  }
  void give_mean(Part* mean) const {
    for (int i = 0; i < parts(); ++i) {
      Total total = 0;
      for (int k = i; k < totals.size(); k += parts()) total += totals[k];
      mean[i] = static_cast<Part>(kernels::mean_of<Total>(total, count));
    }
    __builtin_memset(totals.data(), 0, totals.size() * sizeof(Total));
    added[0] = 0;
    produce(out, 1);
  }
};
WEIR_BOX(average, float, complex, double, int, int16);

}  // namespace weir::boxes
