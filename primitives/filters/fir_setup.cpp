// Chooses a filter's form, and lays out its arrays.
#include <algorithm>
#include <bit>

#include "primitives/filters/fir_box.hpp"
#include "primitives/filters/fir_costs.hpp"
#include "primitives/filters/long_fir_forms.hpp"

namespace weir::boxes {
namespace {

using namespace kernels;

struct Form {
  int row = 0;
  double cost = 0;  ///< Of a firing.
};

template <class T> Form direct_form(const FirPlan& plan) {
  const int taps = plan.taps, in_phase = divide_up(taps, plan.up);
  if (Q15<T>) return {round_up(in_phase, 2), q15_cost(taps, plan.up, plan.down, plan.width)};
  const int width = plan.width * sizeof(PartOf<T>) / sizeof(float);
  const Bank bank{round_up(in_phase, bank_row_multiple), plan.up, plan.down};
  const double convolving = convolve_cost(taps, plan.up, plan.down, width), banked = plan.up * bank_cost(bank, width);
  return {banked < convolving ? bank.length : 0, weir::min(banked, convolving) * (plan.imaginary ? 2 : 1)};
}

}  // namespace

template <class T> void FirBox<T>::prepare(Setup& setup, const ArrayOf<const Tap>& response, int up, int down) {
  const int taps = response.size();
  const int64 width = setup[in].token.shape.elements() * parts_in<Sample>;
  setup.require(width * weir::max(up, down) <= 1 << 28, in, "has too many channels for these rates");
  plan = {.taps = taps, .up = up, .down = down, .width = static_cast<int>(width)};
  plan.imaginary = filters == 1 && has_imaginary(response.data(), taps);
  const Form direct = direct_form<Sample>(plan);
  const LongForms longer = long_forms<Sample>(plan, direct.cost);
  const bool is_long = !longer.forms.empty();
  plan.row = is_long && !Q15<T> ? 0 : direct.row;
  in.rate = down;
  out.rate = up;
  in.lookahead = 1 - divide_up(down, up);
  in.history = weir::max(weir::max(plan.row, divide_up(taps, up)) - 1, longer.history * down);

  Places places;
  places.take(int64{up} * plan.row * (Q15<Sample> ? 1 : parts_in<Sample>));
  if (std::is_same_v<T, complex>) plan.spare_at = places.take(up * width);
  if (filters == 2) {
    plan.chunk = is_long ? longer.forms[0].tile : weir::max<int>(std::bit_floor<unsigned>(1024 / (up * width)), 1);
    plan.spare_at = places.take(plan.chunk * width * up + taps);
  }
  setup.reserve(work, places.end * filters);
  setup.conduct.cost = longer.cost * filters;
  if (plan.row == 0 && (up > 1 || down > 1)) setup.conduct.batch = weir::max<int>(256 / width, 16);
  if (!is_long) return;

  setup.conduct.batch = longer.batch;
  setup.reserve(vector_only_tiles, longer.tiles.end * filters);
  std::ranges::copy(longer.forms, setup.fill(vector_only_forms, std::ssize(longer.forms)));
  std::ranges::copy(longer.roots, setup.fill(vector_only_roots, std::ssize(longer.roots)));
}

template struct FirBox<float>;
template struct FirBox<complex>;
template struct FirBox<RealToComplex>;
template struct FirBox<double>;
template struct FirBox<int16>;
template struct FirBox<complex16>;

}  // namespace weir::boxes
