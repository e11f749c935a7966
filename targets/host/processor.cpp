#include "targets/host/processor.hpp"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace weir::host {
namespace {

cpu_set_t allowed_processors() {
  cpu_set_t set;
  CPU_ZERO(&set);
  sched_getaffinity(getpid(), sizeof set, &set);
  return set;
}

/// The least quota, in processors, of this process's control group and those above it.
int64 quota() {
  int64 least = endless;
  const auto lower = [&](int64 time, int64 period) {
    if (time > 0 && period > 0) least = min(least, divide_up(time, period));
  };
  int64 time = 0;
  int64 period = 0;
  std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> time;
  std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  lower(time, period);

  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      if (std::ifstream("/sys/fs/cgroup" / group / "cpu.max") >> time >> period) lower(time, period);
      if (group.empty()) break;
    }
  }
  return least;
}

void check(int error, const char* what) {
  if (error != 0) throw std::system_error(error, std::generic_category(), what);
}

}  // namespace

int usable_processors() {
  const cpu_set_t set = allowed_processors();
  return static_cast<int>(clamp<int64>(CPU_COUNT(&set), 1, quota()));
}

void pin_thread(int index) {
  cpu_set_t set = allowed_processors();
  int processor = -1;
  for (int passed = 0; passed <= index % CPU_COUNT(&set); passed += CPU_ISSET(processor, &set) ? 1 : 0) ++processor;
  CPU_ZERO(&set);
  CPU_SET(processor, &set);
  check(pthread_setaffinity_np(pthread_self(), sizeof set, &set), "cannot pin a thread");
}

void raise_priority(int priority) {
  const sched_param parameters{.sched_priority = priority};
  check(pthread_setschedparam(pthread_self(), SCHED_FIFO, &parameters),
        "cannot take a real-time priority (see ulimit -r)");
}

int64 nanoseconds() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#else
  asm volatile("yield");
#endif
}

}  // namespace weir::host
