#pragma once

#include <weir/numbers.hpp>

namespace weir::kernels {

/// out[n * out_step] = sum(in[n + m] * taps[m]) for m from -reach to reach, where taps[-m] is conj(taps[m]).
void match_tone(const complex* in, const complex* taps, int reach, complex* out, int out_step, int count);

}  // namespace weir::kernels
