// The vector table, and what happens between reset and `board::main`.
#include <weir/copy.hpp>

#include "targets/cortex_m/processor.hpp"

using weir::byte;
using weir::cortex_m::Handler;

extern "C" {
extern byte weir_data[], weir_data_end[], weir_data_in_flash[], weir_zeros[], weir_zeros_end[], weir_stack_top[];
extern const Handler weir_constructors[], weir_constructors_end[];

[[noreturn]] void weir_reset() {
  constexpr std::uintptr_t coprocessor_access = 0xE000ED88;
  weir::cortex_m::word_at(coprocessor_access) = 0xFU << 20;  // The floating-point unit is off at reset.
  asm volatile("dsb\n isb" ::: "memory");
  weir::copy_bytes(weir_data, weir_data_in_flash, weir_data_end - weir_data);
  // Volatile, or the compiler would link memset for this.
  for (volatile byte* zero = weir_zeros; zero != weir_zeros_end; ++zero) *zero = 0;
  if (weir::cortex_m::prepare_board != nullptr) weir::cortex_m::prepare_board();
  for (const Handler* construct = weir_constructors; construct != weir_constructors_end; ++construct) (*construct)();
  weir::platform::exit(weir::board::main());
}
}

namespace weir::cortex_m {
namespace {

[[noreturn]] void fault() {
  platform::say("the processor faulted\n");
  platform::exit(1);
}

struct Vectors {
  const void* stack = weir_stack_top;
  Handler reset = weir_reset;
  Handler faults[6] = {fault, fault, fault, fault, fault, fault};
  Handler unused[7] = {};
  Handler system_tick = count_millisecond;
};

[[gnu::used, gnu::section(".vectors")]] constexpr Vectors vectors;

}  // namespace
}  // namespace weir::cortex_m
