#include <bit>
#include <cmath>

#include "primitives/filters/fir_costs.hpp"
#include "primitives/filters/long_fir_forms.hpp"

namespace weir::kernels {
namespace {

/// Up to this many real taps a phase, or half as many complex, every tap is direct, so silence and NaN last exactly as
/// long as the formula says.
constexpr int always_direct = 128;
/// Beyond this a Q15 sum might be too large for doubles to round rightly.
constexpr int longest_q15 = 1 << 15;
constexpr int largest_block = 1 << 15;

/// The age, in firings, of the oldest input that a firing needs.
int oldest_age(const FirPlan& plan) {
  return static_cast<int>((plan.taps - 1 + int64{plan.up} * (plan.down - divide_up(plan.down, plan.up))) / plan.up /
                          plan.down);
}

/// Gives places to a form whose sizes are set.
template <class T> LongFirPlan laid_out(const FirPlan& plan, LongFirPlan form, Places& tiles) {
  const int64 paths = int64{plan.up} * plan.down, width = plan.width;
  for (FirLevel& level : Span<FirLevel>{form.level, form.levels}) {
    level.taps_at = tiles.take(2 * paths * halves_of<T> * level.block * level.pieces);
    level.spectra_at = tiles.take(2 * width * level.block * level.cell_stride(plan.down));
  }
  form.head_at = tiles.take(form.overlap > 0 ? 0 : 3 * paths * form.level[form.levels - 1].block);
  form.inputs_at = tiles.take(form.pitch() * width * plan.down);
  form.outputs_at = tiles.take(form.pitch() * width * plan.up);
  form.scratch_at = tiles.take(2 * weir::max(form.tile, 2 * form.level[0].block));
  return form;
}

template <class T> LongFirPlan partitioned(const FirPlan& plan, const std::vector<int>& blocks) {
  LongFirPlan form;
  const int pieces = divide_up(oldest_age(plan), blocks[0]);
  // Blocks that go together share the reading of their taps.
  form.tile = weir::max(blocks[0] * (pieces * plan.down > 2 ? 4 : 1), 32 * most_lanes<T>);
  form.level[form.levels++] = {blocks[0], pieces, pieces + form.tile / blocks[0]};
  for (; form.levels < std::ssize(blocks); ++form.levels) {
    const int block = blocks[form.levels], earlier = blocks[form.levels - 1] / block - 1;
    form.level[form.levels] = {block, earlier, earlier};
  }
  return form;
}

LongFirPlan overlap_save(const FirPlan& plan, int block) {
  return {.levels = 1, .level = {{block, 1, 1}}, .tile = 2 * block, .overlap = round_up(oldest_age(plan) + 1, 16)};
}

/// Of a firing, in a large call. It is added up in multiply-adds for each number.
template <class T> double cost_of(const FirPlan& plan, const LongFirPlan& form) {
  constexpr double a_product = 4.3, a_move = 8, a_call = 3000;
  constexpr int floats = most_lanes<float> / most_lanes<T>;
  Places tiles;
  laid_out<T>(plan, form, tiles);
  const double paths = 1.0 * plan.up * plan.down, streams = plan.up + plan.down;
  const double moves = a_move * (plan.down + plan.up * (plan.up > 2 ? 3 : 1));
  double cost = 0;
  for (const FirLevel& level : Span<const FirLevel>{form.level, form.levels}) {
    const double stages = std::log2(level.block * floats), passes = std::ceil((stages - 7) / 3);
    const double transforms =
        streams * (8 + 2.4 * stages + 6 * weir::max(passes, 0.0) + 2 * weir::max(stages - 12, 0.0));
    const double blocks = level.pieces + 1;
    if (&level == form.level) cost += transforms + paths * a_product * level.pieces;
    else
      cost += (transforms / blocks + paths * a_product * 0.7) * level.pieces +
              streams / 2 * a_call / (blocks * level.block * floats);
  }
  const int smallest = form.level[form.levels - 1].block;
  if (form.overlap > 0) cost = (cost / 2 + moves) * form.tile / form.hop();
  else cost += moves + paths * (0.45 * smallest + 16.0 / floats) * (plan.imaginary ? 2 : 1);
  const double bytes = static_cast<double>(tiles.end) * sizeof(LongReal<T>);
  const double from_memory = bytes > 1 << 29 ? HUGE_VAL : bytes > 16e6 ? 2 : bytes > 1.5e6 ? 1.2 : 1;
  const double many_rows = 1 + 0.05 * std::log2(weir::min(streams / 2, 64.0));
  return cost * multiply_add_cost * many_rows * from_memory * plan.width * floats;
}

struct Choice {
  double cost;
  LongFirPlan form;

  template <class T> void consider(const FirPlan& plan, const LongFirPlan& other) {
    if (const double its_cost = cost_of<T>(plan, other); its_cost < cost) *this = {its_cost, other};
  }
};

/// Tries every way of going on from `blocks` with smaller ones. The smallest is two or four vectors.
template <class T> void try_levels(const FirPlan& plan, std::vector<int> blocks, int below, Choice& best) {
  for (blocks.push_back(2 * most_lanes<T>); blocks.back() < below; blocks.back() *= 2) {
    if (blocks.back() <= 4 * most_lanes<T>) best.consider<T>(plan, partitioned<T>(plan, blocks));
    if (blocks.size() < LongFirPlan::most_levels) try_levels<T>(plan, blocks, blocks.back(), best);
  }
}

/// The tree of `BlockTransform`: cosines, then sines.
std::vector<double> roots_for(int block) {
  std::vector<double> turns(block, 1.0 / 8), roots(2 * turns.size());
  for (int node = 1; node < block; ++node) {
    if (node > 1) turns[node] = turns[node / 2] / 2 + node % 2 / 4.0;
    roots[node] = std::cos(2 * pi * turns[node]);
    roots[block + node] = std::sin(2 * pi * turns[node]);
  }
  return roots;
}

}  // namespace

template <class T> LongForms long_forms(const FirPlan& plan, double direct_cost) {
  LongForms chosen{.cost = direct_cost};
  if (Q15<T> ? plan.taps > longest_q15 : divide_up(plan.taps, plan.up) * (plan.imaginary ? 2 : 1) <= always_direct)
    return chosen;
  const auto adopt = [&](const Choice& choice, int history, int batch) {
    if (chosen.forms.empty()) chosen.tiles.take(int64{plan.taps} * halves_of<T>);
    chosen.forms.push_back(laid_out<T>(plan, choice.form, chosen.tiles));
    chosen.cost = choice.cost, chosen.history = weir::max(chosen.history, history), chosen.batch = batch;
  };

  Choice best{direct_cost};
  try_levels<T>(plan, {}, weir::min(oldest_age(plan), largest_block) + 1, best);
  if (best.form.levels > 0) {
    // A replica that jumps transforms its history again.
    const int history = (best.form.level[0].pieces + 1) * best.form.level[0].block;
    adopt(best, history, round_up(weir::min(history, 1 << 24) * 8, best.form.tile));
  }
  if constexpr (Q15<T>) {
    const int least = weir::max<int>(std::bit_ceil<unsigned>(oldest_age(plan) + 1), 2 * most_lanes<T>);
    for (int block = least; block <= largest_block; block *= 2) {
      LongFirPlan form = overlap_save(plan, block);
      const double cost = cost_of<T>(plan, form);
      if (cost > 0.97 * chosen.cost) continue;
      form.least_call = static_cast<int>(form.hop() * cost / chosen.cost);
      // With a batch this large, the planner lets the box have calls of its own size.
      const int firings = (80 << 10) / (plan.width * weir::max(plan.up, plan.down));
      adopt({cost, form}, form.overlap + 1, round_up(firings + 1, form.hop()));
    }
  }

  int block = 0;
  for (const LongFirPlan& form : chosen.forms) block = weir::max(block, form.level[0].block);
  for (LongFirPlan& form : chosen.forms) form.roots = block;
  chosen.roots = roots_for(block);
  return chosen;
}

template LongForms long_forms<float>(const FirPlan&, double);
template LongForms long_forms<complex>(const FirPlan&, double);
template LongForms long_forms<double>(const FirPlan&, double);
template LongForms long_forms<int16>(const FirPlan&, double);
template LongForms long_forms<complex16>(const FirPlan&, double);

}  // namespace weir::kernels
