// What the runtime, its compiler's process and the cache pass to each other, and its form as bytes.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "backends/cuda/specialise/facts.hpp"

namespace cohort::cuda {

enum class verdict : std::uint32_t { open, keep, drop };

struct version_record {
  assumptions given;
  verdict outcome = verdict::open;
  std::vector<float> ratios;  ///< Of its time to the general code's, in pairs of launches.
  std::string code;           ///< Empty if it is dropped, or has yet to be compiled.
};

/// Where one kernel's versions are cached.
struct cache_place {
  std::string root;  ///< Empty if there is no cache.
  std::string file;  ///< Below the root.
  std::string key;   ///< All that the code depends on, but for the assumptions.
};

/// Unless it has a `source`, it only brings the cache's record up to date.
struct compiler_job {
  cache_place place;
  version_record version;
  std::string source;  ///< Its digest.
  std::string symbol;
  std::string architecture;
  std::vector<target::launch_value> values;
};

struct deflated_text {
  std::string bytes;
  std::uint64_t text_bytes = 0;
};

struct job_batch {
  std::map<std::string, deflated_text> sources;
  std::vector<compiler_job> jobs;
};

/// For each job that has a source, in order.
struct compiler_reply {
  std::string code;
  std::string failure;
};

inline auto fields_of(assumptions& x) { return std::tie(x.assumed, x.values); }
inline auto fields_of(version_record& x) { return std::tie(x.given, x.outcome, x.ratios, x.code); }
inline auto fields_of(cache_place& x) { return std::tie(x.root, x.file, x.key); }
inline auto fields_of(compiler_job& x) {
  return std::tie(x.place, x.version, x.source, x.symbol, x.architecture, x.values);
}
inline auto fields_of(deflated_text& x) { return std::tie(x.bytes, x.text_bytes); }
inline auto fields_of(job_batch& x) { return std::tie(x.sources, x.jobs); }
inline auto fields_of(compiler_reply& x) { return std::tie(x.code, x.failure); }

template <class T>
void encode(const T& value, std::string& bytes) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    encode(value.size(), bytes);
    bytes += value;
  } else if constexpr (requires { value.size(); }) {
    encode(value.size(), bytes);
    for (const auto& each : value) encode(each, bytes);
  } else if constexpr (requires { value.second; }) {
    encode(value.first, bytes);
    encode(value.second, bytes);
  } else {
    std::apply([&](const auto&... field) { (encode(field, bytes), ...); }, fields_of(const_cast<T&>(value)));
  }
}

template <class T>
std::string encoded(const T& value) {
  std::string bytes;
  encode(value, bytes);
  return bytes;
}

/// Throws std::out_of_range if the bytes end too soon.
class decoder {
 public:
  explicit decoder(std::string_view bytes) : left_(bytes) {}

  std::string_view rest() const { return left_; }

  template <class T>
  T next() {
    T value{};
    if constexpr (std::is_trivially_copyable_v<T>) {
      take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = take(next<std::size_t>());
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (auto count = next<std::size_t>(); count != 0; --count) {
        auto& mapped = value[next<typename T::key_type>()];
        mapped = next<typename T::mapped_type>();
      }
    } else if constexpr (requires { value.size(); }) {
      for (auto count = next<std::size_t>(); count != 0; --count)
        value.push_back(next<typename T::value_type>());
    } else {
      std::apply([&]<class... Field>(Field&... field) { ((field = next<Field>()), ...); }, fields_of(value));
    }
    return value;
  }

 private:
  std::string_view take(std::size_t count) {
    return std::exchange(left_, left_.substr(count)).substr(0, count);
  }

  std::string_view left_;
};

}  // namespace cohort::cuda
