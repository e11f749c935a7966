#include <vector>

#include "primitives/design/kaiser.hpp"
#include "primitives/filters/channelize.hpp"

namespace weir::boxes {

void channelize::Configure(Setup& setup) {
  constexpr int most = 1 << 20;
  setup.require(channels >= 2 && channels <= most, channels, "must be from 2 to %d", most);
  setup.require(!setup.given(down) || (down >= 1 && down <= most), down, "must be from 1 to %d", most);
  setup.require(!setup.given(taps) || !taps.empty(), taps, "cannot be empty");
  std::vector<double> response(taps.begin(), taps.end());
  if (response.empty()) {
    const int count = 16 * channels;
    const design::KaiserSinc filter{0.5 / channels, (count - 1) / 2.0, design::kaiser_beta(82)};
    for (int k = 0; k < count; ++k) response.push_back(filter(k - (count - 1) / 2.0));
  }
  const int length = round_up<int>(static_cast<int>(response.size()), channels);
  complex* weight = setup.fill(weights, length) + length;
  for (const double tap : response) *--weight = {static_cast<float>(tap), static_cast<float>(tap)};

  in.rate = setup.given(down) ? down : channels;
  in.history = length - 1;
  in.lookahead = 1 - in.rate;
  setup[out].token.shape = {channels};
  plan = kernels::plan_fft(channels);
  kernels::prepare_fft(setup, plan, tables, scratch);
  setup.reserve(folded, int64{kernels::folded_together} * channels);
  setup.conduct.batch = kernels::folded_together;
  setup.conduct.cost = 0.035 * length + kernels::fft_cost(plan);
}

}  // namespace weir::boxes
