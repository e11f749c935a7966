// The tables of the radio boxes.
#include <cmath>
#include <string>
#include <vector>

#include "primitives/radio/burst_search.hpp"
#include "primitives/radio/fsk.hpp"
#include "primitives/radio/symbol_clock.hpp"

namespace weir::boxes {
namespace {

complex turned(double turns) { return {float(std::cos(2 * pi * turns)), float(std::sin(2 * pi * turns))}; }

/// The chips of a pattern that are on; and those that are off, far enough from a pulse to hold none of it.
struct PatternChips {
  std::vector<int> pulses, optional_pulses, gaps;
  int length = 0;
};

PatternChips read_pattern(Setup& setup, const Param<Text>& pattern) {
  std::string chips = *pattern;
  std::erase(chips, ' ');
  setup.require(chips.size() <= 1024 && chips.find_first_not_of("01?") == std::string::npos, pattern,
                "must be up to 1024 of 1, 0 and ?");
  PatternChips found{.length = static_cast<int>(chips.size())};
  const std::string edged = "1" + chips + "1";
  for (int i = 0; i < found.length; ++i) {
    if (chips[i] == '1') found.pulses.push_back(i);
    if (chips[i] == '?') found.optional_pulses.push_back(i);
    if (edged.compare(i, 3, "000") == 0) found.gaps.push_back(i);
  }
  if (found.gaps.empty())
    for (int i = 0; i < found.length; ++i)
      if (chips[i] == '0') found.gaps.push_back(i);
  setup.require(!found.pulses.empty() && !found.gaps.empty(), pattern, "needs both 1s and 0s");
  return found;
}

}  // namespace

void SymbolClock::design(Setup& setup, double samples_a_symbol, int span, double tolerance, Constants<complex>& line,
                         Constants<complex>& windows) {
  block = static_cast<int>(std::lround(symbols_a_block * samples_a_symbol));
  lag = static_cast<int>(std::lround(samples_a_symbol));
  reach = divide_up(span, symbols_a_block);
  symbols = block / samples_a_symbol;
  block_turn = static_cast<std::uint32_t>(std::llround(block / samples_a_symbol * 0x1p32));

  complex* weights = setup.fill(line, block);
  complex total;
  for (int n = 0; n < block; ++n) total += weights[n] = turned(-(n + lag / 2.0) / samples_a_symbol - 0.5);
  for (int n = 0; n < block; ++n) weights[n] -= total / block;  // Steady power is no line.

  const int rates = round_up(1 + static_cast<int>(3 * tolerance * span), rates_abreast);
  complex* window = setup.fill(windows, rates * 2 * reach);
  for (int first = 0; first < rates; first += rates_abreast)
    for (int b = -reach; b < reach; ++b)
      for (int r = first; r < first + rates_abreast; ++r) {
        const double error = tolerance * (2.0 * r / (rates - 1) - 1);
        const double height = 1 - std::pow((b + 0.5) / (reach + 0.5), 2);
        *window++ = turned(-error * (b + 0.5) * symbols) * float(height / reach);
      }
}

void fsk_filters::Configure(Setup& setup) {
  const double rate = setup.sample_rate();
  const double length = rate / baud;
  setup.require(length >= 2 && length <= 1000, baud,
                "needs 2 to 1000 samples a symbol, and the input has %g a second: resample it", rate);
  setup.require(!tones.empty(), tones, "cannot be empty");
  const int half = static_cast<int>(std::ceil((length - 1) / 2));
  in.history = in.lookahead = half;
  complex* tap = setup.fill(taps, int64{tones.size()} * (half + 1));
  for (const float tone : tones) {
    setup.require(std::abs(tone) <= rate / 2, tones, "must be within %g Hz of 0", rate / 2);
    for (int m = 0; m <= half; ++m) *tap++ = turned(-tone * m / rate) * float(min(1.0, (length + 1) / 2 - m) / length);
  }
  setup[out].token.shape = {tones.size()};
  setup.conduct.cost = 0.08 * taps.size();
}

void fsk_slicer::Configure(Setup& setup) {
  setup.require(setup[in].token.shape == Shape{2}, in, "takes tokens of [2], as fsk_filters gives for two tones");
  setup.require(tones.size() == 2, tones, "must be two frequencies");
  setup.require(!memories.empty(), memories, "cannot be empty");
  for (const float memory : memories) setup.require(memory >= 0 && memory <= 0.99F, memories, "must be from 0 to 0.99");
  for (int ones = 0; ones < 3; ++ones)
    turns[ones] = turned((tones[0] * (2 - ones) + tones[1] * ones) / (2 * setup.sample_rate()));
  for (const float twist : twists) setup.require(std::abs(twist) <= 40, twists, "must be from -40 to 40");
  const int64 guesses = int64{memories.size()} * max(1, twists.size());
  setup.require(guesses <= 1024, memories, "times twists must make at most 1024 guesses");
  setup.reserve(groups, divide_up<int64>(guesses, abreast));
  setup[out].token.shape = guesses > 1 ? Shape{static_cast<int>(guesses)} : Shape{};
  setup.conduct.cost = 25.0 * groups.size();
}

void burst_search::Configure(Setup& setup) {
  const double chip = setup.sample_rate() / chip_rate;  // In samples.
  setup.require(chip > 0.999 && chip <= 32, chip_rate, "needs 1 to 32 samples a chip, and the input has %g a second",
                setup.sample_rate());
  setup.require(chips >= 1 && chips <= 65536, chips, "must be from 1 to 65536");
  setup.require(skip >= 0 && skip <= 65536, skip, "must be from 0 to 65536");
  const PatternChips found = read_pattern(setup, pattern);
  spacing = static_cast<int>(std::ceil(2 * chip - 0.01));

  const double spread = 0.55 * chip;  // The timings reach this far to each side.
  const double origin = skip == 0 ? spread : 0;
  const auto place = [&](Constants<Pulse>& table, const std::vector<int>& indices) {
    Pulse* pulse = setup.fill(table, std::ssize(indices));
    for (const int index : indices) {
      const double at = origin + index * chip;
      *pulse++ = {static_cast<int>(at), static_cast<float>(at - std::floor(at))};
    }
  };
  place(pulses, found.pulses);
  place(optional_pulses, found.optional_pulses);
  int* gap = setup.fill(gaps, std::ssize(found.gaps));
  for (const int index : found.gaps) *gap++ = static_cast<int>(std::lround(origin + index * chip));

  taps = static_cast<int>(std::ceil(2 * spread)) + 2;
  int* first = setup.fill(first_samples, chips);
  float* weight = setup.fill(weights, int64{chips} * taps * burst_timings);
  for (int index = 0; index < chips; ++index) {
    const double earliest = origin + (skip + index) * chip - spread;
    first[index] = static_cast<int>(earliest);
    for (int m = 0; m < taps; ++m)
      for (int t = 0; t < burst_timings; ++t)
        *weight++ = max(0.0, 1 - std::abs(earliest + 2 * spread * t / (burst_timings - 1) - first[index] - m));
  }
  const int length = max(first[chips - 1] + taps, static_cast<int>(origin + found.length * chip) + 2);
  in.history = round_up(min(length, static_cast<int>(64 * chip)), 16);  // The level is compared over this many.
  setup.reserve(tail, in.history + block + max(length, in.history));
  in.rate = tail.size() - in.history;  // So that its queue starts large enough; a board's cannot grow.
  setup[out].token.shape = {chips, burst_timings};
}

}  // namespace weir::boxes
