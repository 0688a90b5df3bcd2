#include "backends/cpu/check/call.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace cohort::check {
namespace {

std::string types_text(const call& made) {
  if (made.types == nullptr) return {};
  const std::string list = runtime::name_in_signature(made.types());
  return list.substr(1, list.size() - 2);  // Compilers put a pack in brackets of some kind.
}

std::string argument_text(call::parameter passed, std::uint64_t bits) {
  using enum target::checker::notation;
  switch (passed.form) {
    case signed_number: return text(passed.name, " = ", static_cast<std::int64_t>(bits));
    case unsigned_number: return text(passed.name, " = ", bits);
    case real_number: return text(passed.name, " = ", std::bit_cast<double>(bits));
    case address: return text(passed.name, " = 0x", std::hex, bits);
    default: return text("a value of ", passed.name, " whose hash is ", std::hex, bits >> 48);
  }
}

}  // namespace

const call& call::kept() const {
  using key = std::array<std::uintptr_t, 4 + most_uniform_arguments>;
  // Workers last as long as the process.
  static constinit thread_local std::map<key, call>* calls = nullptr;
  if (calls == nullptr) calls = new std::map<key, call>;
  const auto bits = [](auto pointer) { return std::bit_cast<std::uintptr_t>(pointer); };
  key own{bits(site), bits(name), bits(types), static_cast<std::uintptr_t>(level)};
  for (std::size_t i = 0; i < parameter_count; ++i)
    own[4 + i] = bits(parameters[i].name) << 3 | static_cast<std::uintptr_t>(parameters[i].form);
  return calls->try_emplace(own, *this).first->second;
}

const call& call::with_parameter(parameter added) const {
  call extended = *this;
  extended.parameters[extended.parameter_count++] = added;
  extended.longer = nullptr;
  return *(longer = &extended.kept());
}

std::string call::text() const { return types == nullptr ? name : name + (" of " + types_text(*this)); }

std::string full_call::text(const rule& broken) const {
  if (&broken == &rules::mismatched_collective) return made->text();
  std::string words = made->name;
  for (std::size_t i = 0; &broken == &rules::non_uniform_argument && i < made->parameter_count; ++i)
    words += (i == 0 ? " with " : ", ") + argument_text(made->parameters[i], arguments[i]);
  return words;
}

const rule* disagreement(const full_call& a, const full_call& b) {
  const call& one = *a.made;
  const call& other = *b.made;
  if (std::strcmp(one.name, other.name) != 0 ||
      (one.types != other.types && types_text(one) != types_text(other)))
    return &rules::mismatched_collective;
  if (one.rules <= target::call_rules::ballot && !is_same_site(one.site, other.site))
    return &rules::different_call_sites;
  return a.arguments == b.arguments ? nullptr : &rules::non_uniform_argument;
}

const rule* graver(const rule* a, const rule* b) {
  for (const rule* each : {&rules::mismatched_collective, &rules::different_call_sites}) {
    if (a == each || b == each) return each;
  }
  return a != nullptr ? a : b;
}

}  // namespace cohort::check
