// Messages, files and the exit status, through a debugger or emulator. A board without one defines its own `say` and
// `exit`.
#include "targets/cortex_m/processor.hpp"

namespace weir::cortex_m {

int ask_host(Service service, const void* argument) {
  register int result asm("r0") = static_cast<int>(service);
  register const void* block asm("r1") = argument;
  asm volatile("bkpt 0xAB" : "+r"(result) : "r"(block) : "memory");
  return result;
}

}  // namespace weir::cortex_m

namespace weir::platform {
namespace {

using cortex_m::ask_host;
using cortex_m::Service;

int transfer(Service service, int file, const byte* bytes, int count) {
  const std::intptr_t block[] = {file, reinterpret_cast<std::intptr_t>(bytes), count};
  const int left = ask_host(service, block);
  return left < 0 ? left : count - left;
}

}  // namespace

[[gnu::weak]] void say(const char* text) { ask_host(Service::say, text); }

[[gnu::weak]] void exit(int status) {
  constexpr int application_exit = 0x20026;
  const int block[] = {application_exit, status};
  for (;;) ask_host(Service::exit, block);
}

int open_file(const char* path, bool writing) {
  constexpr int read_binary = 1, write_binary = 5;
  if (path[0] == '-' && path[1] == '\0') path = ":tt";
  // Volatile, or the compiler would link strlen for this.
  const volatile char* end = path;
  while (*end != '\0') ++end;
  const std::intptr_t block[] = {reinterpret_cast<std::intptr_t>(path), writing ? write_binary : read_binary,
                                 end - path};
  return ask_host(Service::open, block);
}

int read_file(int file, byte* to, int most) { return transfer(Service::read, file, to, most); }
int write_file(int file, const byte* from, int count) { return transfer(Service::write, file, from, count); }

}  // namespace weir::platform
