// How changes reach one box. Any thread posts them, and the box's own thread makes them between its calls, with no
// lock or allocation.
#pragma once

#include <atomic>
#include <list>

#include "graphs/live_parameter.hpp"
#include "targets/host/steering/decisions.hpp"

namespace weir::host {

class Controls;
class Helm;

/// One live parameter.
struct Dial {
  Dial(Controls& owner, Helm& steers, std::string full_name, int in_node, int index)
      : controls(owner), helm(steers), name(std::move(full_name)), node(in_node), member(index) {}

  Controls& controls;
  Helm& helm;
  std::string name;
  int node = 0;
  int member = 0;
  Element element = Element::any;            ///< Of a number or flag, which travels as bits; `any` for all else.
  std::atomic<std::uint64_t> bits = 0;       ///< Its value, for those who ask.
  std::atomic<std::uint64_t> last_bits = 0;  ///< The last value that it was given, which may be still to come.
  std::atomic<bool> last_was_turned = false;
  std::atomic<std::uint64_t> turned_to = 0;
  std::atomic<bool> turned = false;
  std::unique_ptr<ParameterChange> table;  ///< Owns the table or text that the box is using.
};

struct PostedChange {
  Dial* dial = nullptr;
  int64 position = at_once;
  std::string text;
  std::uint64_t bits = 0;
  std::unique_ptr<ParameterChange> table;
  bool replayed = false;
  int64 made_at = 0;
  PostedChange* next = nullptr;
  std::list<PostedChange>::iterator place;
};

/// Changes on their way between threads.
class Mailbox {
 public:
  void put(PostedChange& change);
  /// All of them, oldest first, linked by `next`.
  PostedChange* take();

 private:
  std::atomic<PostedChange*> newest_ = nullptr;
};

class Helm {
 public:
  std::vector<Dial*> dials;
  /// If the box is replicated: all of its copies, which take each change together. Only one may be running then.
  std::vector<BoxInstance*> replicas;

  /// A change goes to `made` once the box has it.
  explicit Helm(Mailbox& made) : made_(made) {}

  void post(PostedChange& change);
  /// Sets a number at once, in place of any earlier turn that the box has not seen.
  void turn(Dial& dial, std::uint64_t bits);
  /// Forgets every change. The box must not be running.
  void clear();

  /// No change is to be made in the firings before `position`.
  bool lets_run(int64 position) const { return !called_.load(std::memory_order_relaxed) && position <= due_; }
  /// Makes the changes that are due, and returns the position of the next.
  int64 allow(BoxInstance& box) { return lets_run(box.box().position() + 1) ? due_ : attend(box); }

 private:
  int64 attend(BoxInstance& box);
  template <class Change> void make(BoxInstance& box, Change change);
  void set_bits(Dial& dial, std::uint64_t bits, BoxInstance& box);
  void enqueue(PostedChange& change, int64 now);

  Mailbox& made_;
  Mailbox inbox_;
  std::atomic<bool> called_ = false;
  int64 due_ = endless;
  PostedChange* first_ = nullptr;  ///< Those still to be made, by position.
  PostedChange* last_ = nullptr;
};

}  // namespace weir::host
