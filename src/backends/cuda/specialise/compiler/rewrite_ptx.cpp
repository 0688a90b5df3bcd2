#include "backends/cuda/specialise/compiler/rewrite_ptx.hpp"

#include <optional>
#include <regex>

namespace cohort::cuda {
namespace {

std::string_view take_line(std::string_view& text) {
  const std::size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
  return std::exchange(text, text.substr(end)).substr(0, end);
}

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// A kernel ends with the brace that closes its first.
std::string_view take_kernel(std::string_view& text) {
  const std::string_view start = text;
  bool has_begun = false;
  for (std::ptrdiff_t depth = 0; !text.empty() && (!has_begun || depth > 0);) {
    std::string_view line = take_line(text);
    line = line.substr(0, line.find("//"));
    has_begun = has_begun || has(line, "{");
    depth += std::ranges::count(line, '{') - std::ranges::count(line, '}');
  }
  return start.substr(0, start.size() - text.size());
}

class kernel_writer {
 public:
  explicit kernel_writer(const compiler_job& job) : job_(job), given_(job.version.given) {}

  std::string rewritten(std::string_view kernel) {
    find_parameters(kernel);
    std::string out;
    for (bool is_in_body = false; !kernel.empty();) {
      const std::string_view line = take_line(kernel);
      if (!is_in_body && (line.starts_with(".maxntid") || line.starts_with(".reqntid"))) continue;
      if (!is_in_body && line.starts_with('{')) {
        is_in_body = true;
        out += ".reqntid " + number(0) + ", " + number(1) + ", " + number(2) + '\n';
      }
      // LLVM has unrolled these loops as far as it could without knowing their lengths.
      if (line == "\t.pragma \"nounroll\";\n") continue;
      out += line;
      if (line.starts_with("\tmov.u32") && has(line, "%n")) out += known_size(std::string(line));
      if (line.starts_with("\tld.param")) out += known_values(std::string(line));
    }
    return out;
  }

 private:
  std::string number(std::size_t fact) const { return std::to_string(given_.values[fact]); }

  /// A load names a parameter itself, or a register that holds its address and is given no other value.
  void find_parameters(std::string_view kernel) {
    for (const std::size_t parameter : {0U, 1U}) {
      const std::string name = job_.symbol + "_param_" + std::to_string(parameter);
      parameters_[name] = parameter;
      for (std::string_view rest = kernel; !rest.empty();) {
        const std::string_view line = take_line(rest);
        if (!line.starts_with("\tmov.b64") || !line.ends_with(", " + name + ";\n")) continue;
        const std::string_view holder = line.substr(line.find('%'), line.find(',') - line.find('%'));
        const std::string as_result = '\t' + std::string(holder) + ',';
        if (kernel.find(as_result) == kernel.rfind(as_result)) parameters_[std::string(holder)] = parameter;
      }
    }
  }

  // Each of these two gives instructions that replace the result of the line.

  std::string known_size(const std::string& line) const {
    static const std::regex read(R"(\tmov\.u32\s+(%\w+), %n(tid|ctaid)\.([xyz]);\s*)");
    std::smatch parts;
    if (!std::regex_match(line, parts, read)) return {};
    const std::size_t fact =
        (parts[2] == "tid" ? 0 : first_grid_fact) + static_cast<std::size_t>(*parts[3].first - 'x');
    return given_.has(fact) ? "\tmov.u32 " + parts.str(1) + ", " + number(fact) + ";\n" : "";
  }

  std::string known_values(const std::string& line) const {
    static const std::regex load(
        R"(\tld\.param(?:\.v\d)?\.([bus])(\d+)\s+\{?([%\w, ]+?)\}?, \[([%$\w]+)(?:\+(\d+))?\];\s*)");
    static const std::regex target_register(R"(%r([sd]?)\d+|[^, ]+)");
    std::smatch parts;
    if (!std::regex_match(line, parts, load) || !parameters_.contains(parts.str(4))) return {};
    const std::size_t bytes = std::stoul(parts.str(2)) / 8;
    const std::size_t parameter = parameters_.at(parts.str(4));
    std::size_t offset = parts[5].matched ? std::stoul(parts.str(5)) : 0;

    std::string out;
    for (std::sregex_iterator each(parts[3].first, parts[3].second, target_register), end; each != end;
         ++each, offset += bytes) {
      if (!(*each)[1].matched || bytes > sizeof(std::uint64_t)) continue;
      const std::string name = each->str();
      const int width = (*each)[1] == "s" ? 16 : (*each)[1] == "d" ? 64 : 32;
      if (std::optional<std::uint64_t> bits = known_bits(parameter, offset, bytes)) {
        const std::size_t spare = 64 - 8 * bytes;
        if (parts[1] == "s")
          bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(*bits << spare) >> spare);
        out += "\tmov.b" + std::to_string(width) + ' ' + name + ", " +
               std::to_string(*bits & UINT64_MAX >> (64 - width)) + "U;\n";
      } else if (const std::uint64_t alignment = known_alignment(parameter, offset);
                 alignment > 1 && bytes == 8) {
        out.append("\tand.b64 ").append(name).append(", ").append(name);
        out += ", -" + std::to_string(alignment) + ";\n";
      }
    }
    return out;
  }

  /// Calls `use(value, fact)` for each of that parameter's values which is assumed.
  template <class Use>
  void for_each_assumed(std::size_t parameter, const Use& use) const {
    for (std::size_t i = 0; i < job_.values.size(); ++i) {
      if (given_.has(first_value_fact + i) && job_.values[i].parameter == parameter)
        use(job_.values[i], given_.values[first_value_fact + i]);
    }
  }

  /// The back end may have split or merged the loads that the plugin saw, so this goes byte by byte.
  std::optional<std::uint64_t> known_bits(std::size_t parameter, std::size_t offset,
                                          std::size_t bytes) const {
    std::uint64_t bits = 0;
    unsigned missing = (1U << bytes) - 1;
    for_each_assumed(parameter, [&](const target::launch_value& value, std::uint64_t fact) {
      if (value.type == target::launch_value::kind::pointer) return;
      for (std::size_t i = 0; i < bytes; ++i) {
        const std::size_t within = offset + i - value.offset;
        if (within >= value.bytes) continue;
        bits |= (fact >> 8 * within & 0xFF) << 8 * i;
        missing &= ~(1U << i);
      }
    });
    return missing == 0 ? std::optional(bits) : std::nullopt;
  }

  std::uint64_t known_alignment(std::size_t parameter, std::size_t offset) const {
    std::uint64_t alignment = 1;
    for_each_assumed(parameter, [&](const target::launch_value& value, std::uint64_t fact) {
      if (value.type == target::launch_value::kind::pointer && value.offset == offset) alignment = fact;
    });
    return alignment;
  }

  const compiler_job& job_;
  const assumptions& given_;
  std::map<std::string, std::size_t> parameters_;
};

/// The plugin writes none, but a program's own assembly may.
bool has_unrounded_product(std::string_view ptx) {
  return std::ranges::any_of(std::initializer_list<const char*>{"mul.f", "mul.bf", "mul.sat"},
                             [&](const char* start) { return has(ptx, start); });
}

}  // namespace

std::string specialised_ptx(std::string_view ptx, const compiler_job& job) {
  constexpr std::string_view kernel_mark = ".entry ";
  std::string out;
  bool is_found = false;
  while (!ptx.empty()) {
    std::string_view rest = ptx;
    const std::string_view line = take_line(rest);
    if (!line.starts_with('.') || !has(line, kernel_mark)) {
      out += line;
      ptx = rest;
      continue;
    }
    const std::string_view kernel = take_kernel(ptx);
    if (!has(line, std::string(kernel_mark) + job.symbol + '(')) continue;
    is_found = true;
    out += kernel_writer(job).rewritten(kernel);
  }
  if (!is_found) throw std::runtime_error("its image's PTX lacks it");
  if (has_unrounded_product(out))
    throw std::runtime_error("its assembly has a product with no rounding. Write mul.rn");
  return out;
}

}  // namespace cohort::cuda
