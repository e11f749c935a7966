#include <weir/ports.hpp>

#include "scheduler/run/channel.hpp"

namespace weir {

int RawPort::push(const void* tokens, int count) {
  run::Channel& channel = **channel_;
  return channel.closed() || channel.abandoned() ? 0 : channel.push_block(tokens, max(count, 0));
}

int RawPort::pull(void* tokens, int count) { return (*channel_)->pull_block(tokens, max(count, 0)); }
void RawPort::close() { (*channel_)->close(); }
int RawPort::held() const { return (*channel_)->held(); }
int RawPort::room() const { return (*channel_)->room(); }
bool RawPort::ended() const { return (*channel_)->ended(); }
bool RawPort::abandoned() const { return (*channel_)->abandoned(); }

}  // namespace weir
