// The processors and the clock that Linux gives this process.
#pragma once

#include <weir/numbers.hpp>

namespace weir::host {

/// The processors that the affinity mask and the container's quota allow.
int usable_processors();

/// Keeps the calling thread on the `index`th processor that the process may use. Throws std::system_error.
void pin_thread(int index);
/// Gives the calling thread a real-time priority. Throws std::system_error.
void raise_priority(int priority);

int64 nanoseconds();

/// Lets a sibling thread on the same core go ahead while this one spins.
void relax();

/// While it lives, the calling thread rounds to nearest and treats denormals as zero.
class FloatingPointMode {
 public:
  FloatingPointMode() : callers_(read()) {
    if (differs()) write(working);
  }
  ~FloatingPointMode() {
    if (differs()) write(callers_);
  }
  FloatingPointMode(const FloatingPointMode&) = delete;
  FloatingPointMode& operator=(const FloatingPointMode&) = delete;

 private:
#if defined(__x86_64__)
  static std::uintptr_t read() { return __builtin_ia32_stmxcsr(); }
  static void write(std::uintptr_t mode) { __builtin_ia32_ldmxcsr(static_cast<unsigned>(mode)); }
  static constexpr std::uintptr_t working = 0x9FC0;  // Exceptions masked, flush to zero, denormals are zero.
  static constexpr std::uintptr_t flags = 0x3F;      // What has happened so far, which changes no result.
#elif defined(__aarch64__)
  static std::uintptr_t read() { return __builtin_aarch64_get_fpcr(); }
  static void write(std::uintptr_t mode) { __builtin_aarch64_set_fpcr(mode); }
  static constexpr std::uintptr_t working = 1U << 24;  // Flush to zero.
  static constexpr std::uintptr_t flags = 0;
#else
  static std::uintptr_t read() { return __builtin_arm_get_fpscr(); }
  static void write(std::uintptr_t mode) { __builtin_arm_set_fpscr(mode); }
  static constexpr std::uintptr_t working = 1U << 24;
  static constexpr std::uintptr_t flags = 0xF800009F;
#endif
  bool differs() const { return (callers_ & ~flags) != working; }

  std::uintptr_t callers_;
};

}  // namespace weir::host
