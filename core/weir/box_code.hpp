// The run half of a box with its type erased: all that a board needs of it.
#pragma once

#include "weir/box_base.hpp"

// Before a loop whose outputs are inputs exactly, or apart from them.
#ifdef __clang__
#define WEIR_VECTOR_LOOP
#elif defined(WEIR_BOARD)
#define WEIR_VECTOR_LOOP _Pragma("GCC ivdep")
#else
#define WEIR_VECTOR_LOOP _Pragma("GCC ivdep") _Pragma("GCC unroll 2")
#endif

namespace weir {

/// A hook that the box does not have is null.
struct BoxCode {
  using Hook = void (*)(void* box);
  Hook apply = nullptr;
  Hook reset = nullptr;
  Hook finish = nullptr;
  Hook flush = nullptr;   ///< `Flush()`: pass on what is buffered, since no more may come for a while.
  Hook update = nullptr;  ///< `Update()`: a live parameter has changed.
  int bytes = 0;
};

template <class M>
concept SinglePort = requires { M::is_input; };
template <class M>
concept Family = std::is_base_of_v<PortFamily, M>;
template <class B>
concept PerToken = !requires(B box) { box.Apply(); };

namespace detail {

template <class M> void rewind(const M& member) {
  if constexpr (SinglePort<M>) member.call.cursor = 0;
  if constexpr (Family<M>)
    for (const Port& port : member.ports) port.call.cursor = 0;
}

template <class M> constexpr bool faces(bool inward) {
  if constexpr (SinglePort<M>) return M::is_input == inward;
  else if constexpr (Family<M>) return M::Member::is_input == inward;
  else return false;
}

template <bool Inward, class Use> auto pick_ports(Use use) { return use(); }

template <bool Inward, class Use, class M, class... Rest> auto pick_ports(Use use, M& member, Rest&... rest) {
  if constexpr (faces<M>(Inward))
    return pick_ports<Inward>([&](auto&... later) { return use(member, later...); }, rest...);
  else return pick_ports<Inward>(use, rest...);
}

/// Calls `use` with the box's inputs, or its outputs, in the order of WEIR_MEMBERS.
template <bool Inward, class B, class Use> auto with_ports(B& box, Use use) {
  return box.weir_members([&](auto&... member) { return pick_ports<Inward>(use, member...); });
}

template <class B, class Out, class... In> void map_each(B& box, int count, Out* out, const In*... in) {
  if (!is_small && count == 1) {  // A feedback loop would spend longer choosing a vector loop than in it.
    out[0] = box.Each(in[0]...);
  } else if constexpr (requires(const B fixed) { fixed.Each(in[0]...); }) {
    WEIR_VECTOR_LOOP for (int i = 0; i < count; ++i) out[i] = box.Each(in[i]...);
  } else {
    for (int i = 0; i < count; ++i) out[i] = box.Each(in[i]...);
  }
}

template <class B, class Out, SinglePort... In> void apply_each(B& box, int count, Out* out, const In&... in) {
  map_each(box, count, out, in.data()...);
}

/// Over a family, `Each(a, b)` is folded from left to right.
template <class B, class Out, Family In> void apply_each(B& box, int count, Out* out, const In& in) {
  const Out* so_far = in[0].data();
  for (int k = 1; k < in.size(); ++k, so_far = out) map_each(box, count, out, so_far, in[k].data());
  if (so_far != out) __builtin_memcpy(out, so_far, count * sizeof(Out));
}

// Loops over int and byte ports vectorise only if the compiler knows that they cannot overwrite the box.
template <class B> [[gnu::flatten]] void apply(void* __restrict object) {
  B& box = *static_cast<B*>(object);
  if constexpr (PerToken<B>) {
    with_ports<false>(box, [&](const auto& out) {
      with_ports<true>(box,
                       [&](const auto&... in) { apply_each(box, box.granularity * out.width(), out.data(), in...); });
    });
  } else {
    box.weir_members([](const auto&... member) { (rewind(member), ...); });
    box.Apply();
  }
}

template <class B> constexpr BoxCode make_code() {
  static_assert(std::is_base_of_v<Box, B>, "a box derives from weir::Box");
  static_assert(requires { B::weir_member_names; }, "a box lists its ports and parameters with WEIR_MEMBERS");
  BoxCode code{.apply = apply<B>, .bytes = sizeof(B)};
  if constexpr (requires(B box) { box.Reset(); }) code.reset = [](void* box) { static_cast<B*>(box)->Reset(); };
  if constexpr (requires(B box) { box.Finish(); }) code.finish = [](void* box) { static_cast<B*>(box)->Finish(); };
  if constexpr (requires(B box) { box.Flush(); }) code.flush = [](void* box) { static_cast<B*>(box)->Flush(); };
  if constexpr (requires(B box) { box.Update(); }) code.update = [](void* box) { static_cast<B*>(box)->Update(); };
  return code;
}

}  // namespace detail

template <class B> inline constexpr BoxCode code_of = detail::make_code<B>();

}  // namespace weir
