// What Linux gives a part and a bare board cannot: a heap, and a second thread.
#pragma once

#include "scheduler/run/part.hpp"
#include "targets/links/endpoint.hpp"

// Hexagon is built with a Linux triple, but runs bare.
#if defined(__linux__) && !defined(__hexagon__)
#define WEIR_HAS_SYSTEM
#include <pthread.h>
#include <unistd.h>

#include <cstdlib>
#endif

namespace weir::links {

#ifdef WEIR_HAS_SYSTEM

/// Doubles a queue. False if there is no memory.
inline bool double_queue(run::Part& part, int queue) {
  constexpr std::size_t line = 64;
  const run::QueueSpec& spec = part.tables().queues[queue];
  const run::Queue old = part.tables().queue_states[queue];
  const int64 bytes = (2 * int64{old.capacity} + spec.spare) * spec.token_bytes + line;  // A kernel loads whole lines.
  void* memory = nullptr;
  if (bytes > PTRDIFF_MAX / 2 || posix_memalign(&memory, line, bytes) != 0) return false;
  __builtin_memset(memory, 0, bytes);
  part.move_queue(queue, static_cast<byte*>(memory), 2 * old.capacity);
  if (old.data != spec.memory) std::free(old.data);
  return true;
}

/// Minds the link while the part's own thread is in a box, so that a long call is not taken for a cut. The link
/// belongs to whichever thread has not left it.
class Deputy {
 public:
  void appoint(void (*mind)(void*), void* owner) {
    mind_ = mind;
    owner_ = owner;
    come_back();
    pthread_t thread{};
    pthread_create(&thread, nullptr, serve, this);
  }
  void leave() { pthread_mutex_unlock(&link_); }
  void come_back() { pthread_mutex_lock(&link_); }

 private:
  static void* serve(void* deputy) {
    for (auto& self = *static_cast<Deputy*>(deputy);; usleep(heartbeat_ms * 1000)) {
      if (pthread_mutex_trylock(&self.link_) != 0) continue;
      self.mind_(self.owner_);
      pthread_mutex_unlock(&self.link_);
    }
  }

  pthread_mutex_t link_ = PTHREAD_MUTEX_INITIALIZER;
  void (*mind_)(void*) = nullptr;
  void* owner_ = nullptr;
};

#else

inline bool double_queue(run::Part&, int) { return false; }

struct Deputy {
  static void appoint(void (*)(void*), void*) {}
  static void leave() {}
  static void come_back() {}
};

#endif

}  // namespace weir::links
