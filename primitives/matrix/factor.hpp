// Cholesky's factor of one tile. At these sizes Eigen's spends most of its time packing blocks.
#pragma once

#include "primitives/matrix/block.hpp"

namespace weir::kernels {

/// Replaces the upper triangle of a with the u for which u' @ u = a, and spoils the rest. False if a is not positive
/// definite.
template <class T> bool factor_upper(Block<T> a);

}  // namespace weir::kernels
