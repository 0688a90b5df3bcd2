#include "backends/cpu/check/race_detector.hpp"

#include <cstdlib>

#include "backends/cpu/check/races/thread_view.hpp"
#include "runtime/error_log.hpp"
#include "runtime/settings.hpp"
#include "support/text.hpp"

namespace cohort::check {
namespace {

constinit thread_tables blank_tables{};

}  // namespace

[[gnu::tls_model("initial-exec")]] constinit thread_local std::uint32_t call_chain = 0;
[[gnu::tls_model("initial-exec")]] constinit thread_local thread_view view{.tables = &blank_tables};

void enable_instrumentation(runtime::instrumentation built_with) {
  if (runtime::ask_for(built_with)) return;
  const char* const option = built_with == runtime::instrumentation::races ? "--races" : "--check";
  runtime::fail_process(text("a library that was built with ", option,
                             " is being loaded after the program has asked for a device, which is too late "
                             "to check it. Load it sooner, or link the program with ",
                             option, " too"));
  std::exit(1);
}

std::unique_ptr<race_detector> make_race_detector(const runtime::launch_plan& plan,
                                                  std::span<const std::byte> entry, findings& found,
                                                  launch_memory* memory) {
  return std::make_unique<launch_state>(plan, entry, found, memory);
}

}  // namespace cohort::check
