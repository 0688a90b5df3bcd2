// Writes a made-up trace as a page or as JSON, so that the writers can be tried without a device.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <queue>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "timeline/format/summary.hpp"
#include "timeline/format/writers.hpp"

namespace {

using namespace cohort::timeline_data;
using namespace std::string_literals;

struct workload {
  std::string kernel;
  std::uint64_t work_groups;
  std::uint32_t resident;  ///< How many work-groups a core holds at once.
  double median_time;
  double spread;  ///< Of the logarithm of a work-group's time.
};

// Hands each work-group to the first place that falls free, as hardware does. Returns when the launch ends.
nanoseconds schedule(trace& recorded, nanoseconds start, const workload& work) {
  const device& target = recorded.devices.back();
  std::mt19937_64 random(recorded.launches.size());
  std::lognormal_distribution<double> running_time(std::log(work.median_time), work.spread);
  std::uniform_real_distribution<double> first_end_share(0.78, 1.0);
  const auto on_tick = [&](double time) {
    return static_cast<nanoseconds>(time) / target.clock_step * target.clock_step;
  };

  using place = std::pair<nanoseconds, std::uint32_t>;
  std::priority_queue<place, std::vector<place>, std::greater<>> free_at;
  for (std::uint32_t index = 0; index < target.cores * work.resident; ++index) free_at.emplace(start, index);

  launch launched{work.kernel, static_cast<std::uint32_t>(recorded.devices.size() - 1), 256, {}, {}};
  nanoseconds end = start;
  for (std::uint64_t id = 0; id < work.work_groups; ++id) {
    const auto [begin, index] = free_at.top();
    free_at.pop();
    const double time = running_time(random);
    const nanoseconds last_end = begin + on_tick(time);
    launched.work_groups.push_back(
        {id, index % target.cores, begin, begin + on_tick(time * first_end_share(random)), last_end});
    free_at.emplace(last_end + on_tick(300), index);
    end = std::max(end, last_end);
  }
  recorded.launches.push_back(std::move(launched));
  return end;
}

void mark_phases(trace& recorded) {
  recorded.span_names = {"gather", "multiply", "reduce"};
  launch& launched = recorded.launches.back();
  for (const work_group& group : launched.work_groups) {
    const auto at = [&](nanoseconds percent) {
      return group.start + (group.first_end - group.start) * percent / 100;
    };
    launched.spans.push_back({0, group.core, group.id, at(2), at(35)});
    launched.spans.push_back({1, group.core, group.id, at(37), at(98)});
    launched.spans.push_back({2, group.core, group.id, at(70), at(95)});
  }
}

trace on_gpu() {
  trace recorded;
  recorded.devices.push_back({"Synthetic GPU", 132, 32});
  return recorded;
}

trace gpu() {
  trace recorded = on_gpu();
  schedule(recorded, 0, {"sparse_matrix_vector<float>", 5000, 8, 40'000, 0.52});
  mark_phases(recorded);
  return recorded;
}

trace cpu() {
  trace recorded;
  recorded.devices.push_back({"Synthetic CPU", 2, 1});
  const nanoseconds end = schedule(recorded, 0, {"assemble", 14, 1, 90'000, 0.4});
  schedule(recorded, end + 40'000, {"solve", 7, 1, 220'000, 0.7});
  mark_phases(recorded);
  return recorded;
}

trace million() {
  trace recorded = on_gpu();
  schedule(recorded, 0, {"stencil", 1'000'000, 32, 60'000, 0.6});
  return recorded;
}

trace many_launches() {
  trace recorded = on_gpu();
  nanoseconds time = 0;
  for (int step = 0; step < 5000; ++step) {
    time = 4000 + schedule(recorded, time, {"step_" + std::to_string(step % 3), 200, 2, 20'000, 0.3});
  }
  return recorded;
}

// Launch 4321 is the longest and launch 1234 wastes most, and the kernels have no names of their own.
trace needle() {
  trace recorded;
  recorded.devices.push_back({"Synthetic CPU", 8, 1});
  nanoseconds time = 0;
  for (int step = 0; step < 6000; ++step) {
    const std::string kernel =
        "(lambda at /home/user/projects/a_long_name_for_a_project/source/solvers/main.cpp:" +
        std::to_string(40 + step % 3) + ":23)";
    const workload work = step == 4321   ? workload{kernel, 8, 1, 90'000, 0.01}
                          : step == 1234 ? workload{kernel, 1, 1, 60'000, 0.01}
                                         : workload{kernel, 8, 1, 20'000, 0.1};
    time = 4000 + schedule(recorded, time, work);
  }
  return recorded;
}

trace straggler() {
  trace recorded;
  recorded.devices.push_back({"Synthetic CPU", 3, 1});
  recorded.launches = {
      {"even", 0, 64, {{0, 4, 0, 9, 9}, {1, 5, 0, 9, 9}, {2, 6, 0, 9, 9}}, {}},
      {"uneven", 0, 64, {{0, 4, 10, 10, 5'000'010}, {17, 5, 10, 20'000'010, 40'000'010}}, {}}};
  return recorded;
}

// Awkward in every way at once. test_files.py holds a copy of these values.
trace hostile() {
  constexpr nanoseconds late = 5'000'000'000;
  trace recorded;
  recorded.devices = {{"<!--<script>", 2, 32}, {"\"quoted\\\" & \x1b[31m", 1, 1}, {"unused", 4, 1}};
  recorded.span_names = {"<img src=x onerror=\"window.injected=1\">", "nul\0 bad\xff\xc0\xaf é"s};
  recorded.launches = {
      {"</script><script>window.injected=1</script>",
       0,
       64,
       {{7, 900, late + 1, late + 700'002, late + 1'000'003}, {UINT64_MAX, 3, late, late, late}},
       {{0, 900, 7, late + 10, late + 900'000},
        {1, 900, 7, late + 500, late + 950'000},
        {1, 5, 99, late + 9, late + 8}}},
      {"\xed\xa0\x80\n", 1, 1, {{0, 0, late + 5, late + 4, late + 3}}, {}},
      {"", 1, 1, {}, {}}};
  recorded.dropped_work_groups = 12;
  recorded.dropped_spans = 1;
  return recorded;
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, trace (*)()> scenes{{"gpu", gpu},         {"cpu", cpu},
                                                  {"million", million}, {"launches", many_launches},
                                                  {"needle", needle},   {"straggler", straggler},
                                                  {"hostile", hostile}, {"empty", [] { return trace{}; }}};
  if (argc != 3 || !scenes.contains(argv[1])) {
    std::cerr << "usage: write_synthetic gpu|cpu|million|launches|needle|straggler|hostile|empty "
                 "FILE.html|FILE.json\n";
    return 2;
  }
  const trace recorded = scenes.at(argv[1])();
  const std::string path = argv[2];
  std::ofstream file(path, std::ios::binary);
  (path.ends_with(".json") ? write_chrome_trace : write_page)(recorded, file);
  if (!file.flush()) {
    std::cerr << "cannot write " << path << '\n';
    return 1;
  }
  std::cout << describe(recorded);
}
