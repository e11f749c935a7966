// The files that decide what a compiler or a linker makes, from its flags and the Make rule that it wrote.
#pragma once

#include "targets/toolchain/cache.hpp"

namespace weir::toolchain {

Ingredients compiler_ingredients(const std::vector<std::string>& flags, std::string_view rule);

/// The libraries that the compiler adds by itself are left out, since they change only with it.
Ingredients linker_ingredients(const std::vector<std::string>& flags, std::string_view rule);

}  // namespace weir::toolchain
