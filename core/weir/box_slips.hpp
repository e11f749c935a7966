// Refuses a box whose functions would be passed over in silence, or whose parameters a graph cannot give. `use:` puts
// this before a user's header; the standard boxes have tests, and are spared the time.
#pragma once

#include "weir/box.hpp"

namespace weir::detail {

// In a class with both bases a name is ambiguous just when the box has it too, whatever its access or arguments.
struct HookNames {
  int Each, Configure, Reset, Finish;
};
template <class B> struct BesideHooks : std::conditional_t<std::is_final_v<B>, Box, B>, HookNames {};

template <class B>
concept LacksApply = PerToken<B> && !std::is_final_v<B> && requires { &BesideHooks<B>::Each; };
template <class B>
concept HidesConfigure = !requires { &BesideHooks<B>::Configure; } && !requires(B box) { box.Configure(); } &&
                         !requires(B box, Setup& setup) { box.Configure(setup); };
template <class B>
concept HidesReset =
    !requires { &BesideHooks<B>::Reset; } && !requires { &B::Reset; } && !requires(B box) { box.Reset(); };
template <class B>
concept HidesFinish =
    !requires { &BesideHooks<B>::Finish; } && !requires { &B::Finish; } && !requires(B box) { box.Finish(); };

template <class B, class... Others>
  requires(LacksApply<B> || HidesConfigure<B> || HidesReset<B> || HidesFinish<B>)
struct Classes<B, Others...> {
  static_assert(!LacksApply<B>, "a box needs a public void Apply(), with no arguments, or else Each");
  static_assert(!HidesConfigure<B>,
                "Configure would never be called: declare it public, as void Configure(Setup& setup)");
  static_assert(!HidesReset<B>, "Reset would never be called: declare it public");
  static_assert(!HidesFinish<B>, "Finish would never be called: declare it public");
  static constexpr BoxType types[1] = {};
};

template <class T>
concept StringLike = requires(T text) { text.substr(0); } || std::is_same_v<T, char*>;
template <class T>
concept VectorLike = !StringLike<T> && requires(T items) { items.resize(0); };
template <class T>
concept OddInteger = std::is_enum_v<T> || (std::is_integral_v<T> && !std::is_same_v<T, bool> &&
                                           !std::is_same_v<T, byte> && (std::is_unsigned_v<T> || sizeof(T) == 1));

}  // namespace weir::detail

template <class T, weir::Change C>
  requires(weir::detail::StringLike<T> || weir::detail::VectorLike<T> || weir::detail::OddInteger<T>)
struct weir::Param<T, C> {
  static_assert(!detail::StringLike<T>, "a parameter that is text is a Param<Text>, which gives a const char*");
  static_assert(!detail::VectorLike<T>, "a parameter that is a list is a Table, such as Table<float>");
  static_assert(!detail::OddInteger<T>, "a whole-number parameter is a Param<int> or a Param<int64>");
  // These spare the user the errors that would follow.
  template <class... Preset> Param(const Preset&...);
  operator const T&() const;
  const T& operator*() const;
  const T* operator->() const;
};
