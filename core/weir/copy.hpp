#pragma once

#include <cstddef>

#include "weir/numbers.hpp"

namespace weir {

#if __ARM_ARCH_PROFILE == 'M'

/// Firmware often links a memcpy that moves a byte at a time.
[[gnu::noinline]] inline void copy_bytes(void* target, const void* source, std::size_t bytes) {
  auto* to = static_cast<byte*>(target);
  const auto* from = static_cast<const byte*>(source);
  if ((reinterpret_cast<std::uintptr_t>(to) | reinterpret_cast<std::uintptr_t>(from)) % 4 == 0)
    for (; bytes >= 32; bytes -= 32)
      asm volatile("ldmia %1!, {r3-r6}\n stmia %0!, {r3-r6}\n ldmia %1!, {r3-r6}\n stmia %0!, {r3-r6}"
                   : "+r"(to), "+r"(from)
                   :
                   : "r3", "r4", "r5", "r6", "memory");
  for (; bytes >= 4; bytes -= 4)
    asm volatile("ldr r3, [%1], #4\n str r3, [%0], #4" : "+r"(to), "+r"(from) : : "r3", "memory");
  for (; bytes > 0; --bytes)
    asm volatile("ldrb r3, [%1], #1\n strb r3, [%0], #1" : "+r"(to), "+r"(from) : : "r3", "memory");
}

#else

/// Copies bytes to a place that is apart from them, or before them.
inline void copy_bytes(void* target, const void* source, std::size_t bytes) {
  __builtin_memmove(target, source, bytes);
}

#endif

}  // namespace weir
