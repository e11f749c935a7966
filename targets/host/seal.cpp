#include "targets/host/seal.hpp"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstddef>
#include <fstream>
#include <sstream>
#include <vector>

namespace weir::host {
namespace {

constexpr unsigned harmless_calls[] = {
#ifdef SYS_mmap2
    SYS_mmap2, SYS_clock_gettime64,
#else
    SYS_mmap,
#endif
    SYS_brk,   SYS_munmap,          SYS_mremap,          SYS_mprotect,  SYS_madvise,
    SYS_futex, SYS_clock_gettime,   SYS_clock_nanosleep, SYS_getrandom, SYS_exit_group};

bool limit_time(int microseconds) {
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  const itimerval limit{.it_value = {.tv_usec = microseconds}};
  alarm(1);  // For code that sleeps, or waits for a lock that another thread held at the fork.
  return sigprocmask(SIG_SETMASK, &none, nullptr) == 0 && setitimer(ITIMER_PROF, &limit, nullptr) == 0;
}

/// A mapped file or device would take what is written to it.
bool unmap_shared(const void* but) {
  std::ifstream maps("/proc/self/maps");
  std::vector<std::pair<void*, void*>> shared;
  for (std::string line; std::getline(maps, line);) {
    void *start = nullptr, *end = nullptr;
    char dash = 0;
    std::string mode;
    std::istringstream(line) >> start >> dash >> end >> mode;
    if (mode.size() == 4 && mode[1] == 'w' && mode[3] == 's' && start != but) shared.emplace_back(start, end);
  }
  for (const auto& [start, end] : shared) munmap(start, static_cast<char*>(end) - static_cast<char*>(start));
  return maps.eof();
}

/// Every other system call fails with EPERM, so the time limits cannot be lifted either.
bool allow_only_harmless_calls() {
  std::vector<sock_filter> steps{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const unsigned call : harmless_calls) {
    steps.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    steps.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  }
  steps.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM));
  const sock_fprog filter{static_cast<unsigned short>(steps.size()), steps.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

}  // namespace

bool seal_off(const void* results, int microseconds) {
  return limit_time(microseconds) && unmap_shared(results) && prctl(PR_SET_DUMPABLE, 0L) == 0 &&
         close_range(0, ~0U, 0) == 0 && allow_only_harmless_calls();
}

}  // namespace weir::host
