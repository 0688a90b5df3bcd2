#include "timeline/format/writers.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <locale>
#include <map>
#include <random>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "timeline/format/names.hpp"
#include "timeline/format/summary.hpp"
#include "timeline/format/tracks.hpp"

namespace cohort::timeline_data {
namespace {

using namespace std::string_literals;

constexpr nanoseconds random_horizon = 200;

work_group held(std::uint32_t core, nanoseconds start, nanoseconds end, std::uint64_t id = 0) {
  return {id, core, start, end, end};
}

trace trace_of(std::uint32_t cores, const std::vector<std::vector<work_group>>& launches) {
  trace recorded;
  recorded.devices.push_back({"device", cores, 32});
  recorded.span_names = {"span"};
  for (const auto& groups : launches) recorded.launches.push_back({"kernel", 0, 64, groups, {}});
  return recorded;
}

trace random_trace(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](std::uint32_t limit) { return static_cast<std::uint32_t>(random() % limit); };
  trace recorded = trace_of(1 + below(6), std::vector<std::vector<work_group>>(1 + below(4)));
  for (launch& launched : recorded.launches) {
    const nanoseconds launch_start = below(120);
    for (std::uint64_t id = 1 + below(25); id > 0; --id) {
      const std::uint32_t core = 7 * below(4);
      const nanoseconds start = launch_start + below(30);
      launched.work_groups.push_back(held(core, start, start + below(15), id));
      for (std::uint32_t count = below(4); count > 0; --count) {
        const nanoseconds span_start = start + below(10);
        launched.spans.push_back({0, core, id, span_start, span_start + below(10)});
      }
    }
  }
  return recorded;
}

std::size_t groups_held(const std::vector<work_group>& groups, std::uint32_t core, nanoseconds time) {
  return static_cast<std::size_t>(std::count_if(groups.begin(), groups.end(), [&](const work_group& group) {
    return group.core == core && group.start <= time && time < group.last_end;
  }));
}

std::vector<work_group> all_groups(const trace& recorded) {
  std::vector<work_group> groups;
  for (const launch& launched : recorded.launches) {
    groups.insert(groups.end(), launched.work_groups.begin(), launched.work_groups.end());
  }
  return groups;
}

// Looks at every core at every nanosecond.
statistics brute_force(const std::vector<work_group>& groups, std::uint64_t cores) {
  std::map<std::uint32_t, nanoseconds> finish;
  statistics expected{.work_groups = groups.size(), .start = random_horizon};
  nanoseconds end = 0;
  nanoseconds longest = 0;
  for (const work_group& group : groups) {
    finish[group.core] = std::max(finish[group.core], group.last_end);
    expected.start = std::min(expected.start, group.start);
    end = std::max(end, group.last_end);
    longest = std::max(longest, group.last_end - group.start);
  }
  expected.cores_used = finish.size();
  expected.cores = std::max(cores, expected.cores_used);
  for (nanoseconds time = expected.start; time < end; ++time) {
    bool a_core_has_finished = false;
    for (const auto& [core, finished] : finish) {
      if (groups_held(groups, core, time) > 0) ++expected.busy;
      if (finished <= time) a_core_has_finished = true;
    }
    ++expected.duration;
    if (a_core_has_finished) ++expected.tail;
  }
  for (nanoseconds elapsed = 0; elapsed < expected.duration; ++elapsed) {
    if (elapsed * expected.cores < expected.busy) continue;
    ++expected.balance_saving;
    if (elapsed >= longest) ++expected.unsplit_saving;
  }
  return expected;
}

auto fields(const statistics& all) {
  return std::tuple(all.work_groups, all.cores, all.cores_used, all.start, all.duration, all.busy, all.tail,
                    all.balance_saving, all.unsplit_saving);
}

std::string written(void (*write)(const trace&, std::ostream&), const trace& recorded) {
  std::ostringstream out;
  write(recorded, out);
  return out.str();
}

TEST(TimelineSummary, ACoreIsBusyOnceHoweverManyGroupsItHolds) {
  const trace recorded =
      trace_of(2, {{held(0, 100, 160), held(0, 120, 200), held(9, 100, 120), held(9, 130, 150)}});
  const statistics measured = summarise(recorded).launches[0];
  EXPECT_EQ(measured.duration, 100U);
  EXPECT_EQ(measured.busy, 140U);
  EXPECT_DOUBLE_EQ(measured.utilisation(), 0.7);
  EXPECT_EQ(measured.tail, 50U);
  EXPECT_EQ(measured.balance_saving, 30U);
  EXPECT_EQ(measured.unsplit_saving, 20U);
}

TEST(TimelineSummary, UnusedCoresLowerUtilisationButMakeNoTail) {
  const statistics measured = summarise(trace_of(4, {{held(2, 0, 100)}})).launches[0];
  EXPECT_DOUBLE_EQ(measured.utilisation(), 0.25);
  EXPECT_EQ(measured.tail, 0U);
  EXPECT_EQ(measured.balance_saving, 75U);
  EXPECT_EQ(measured.unsplit_saving, 0U);
}

TEST(TimelineSummary, TotalsLeaveOutTheTimeBetweenLaunches) {
  const trace recorded =
      trace_of(2, {{held(0, 900, 940), held(1, 900, 920)}, {}, {held(0, 5, 15), held(1, 5, 65)}});
  const statistics total = summarise(recorded).devices[0];
  EXPECT_EQ(total.start, 5U);
  EXPECT_EQ(total.duration, 100U);
  EXPECT_EQ(total.tail, 70U);
  EXPECT_EQ(total.balance_saving, 35U);
}

TEST(TimelineSummary, OverlappingLaunchesCountAsOne) {
  const summary measured = summarise(trace_of(2, {{held(0, 0, 100)}, {held(1, 0, 100)}}));
  EXPECT_DOUBLE_EQ(measured.launches[0].utilisation(), 0.5);
  EXPECT_DOUBLE_EQ(measured.devices[0].utilisation(), 1.0);
  EXPECT_EQ(measured.devices[0].balance_saving, 0U);
}

TEST(TimelineSummary, DevicesAreMeasuredApart) {
  trace recorded = trace_of(1, {{held(0, 0, 100)}, {held(0, 50, 70)}});
  recorded.devices.push_back({"other", 2, 1});
  recorded.launches[1].device = 1;
  const summary measured = summarise(recorded);
  EXPECT_EQ(measured.devices[0].duration, 100U);
  EXPECT_EQ(measured.devices[1].duration, 20U);
  EXPECT_DOUBLE_EQ(measured.devices[1].utilisation(), 0.5);
}

TEST(TimelineSummary, AGroupThatEndsBeforeItStartsTakesNoTime) {
  const statistics measured = summarise(trace_of(0, {{held(0, 50, 40)}})).launches[0];
  EXPECT_EQ(measured.duration, 0U);
  EXPECT_EQ(measured.utilisation(), 0.0);
}

TEST(TimelineSummary, MatchesBruteForce) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const trace recorded = random_trace(seed);
    const summary measured = summarise(recorded);
    std::set<nanoseconds> in_progress;
    for (std::size_t index = 0; index < recorded.launches.size(); ++index) {
      const statistics expected =
          brute_force(recorded.launches[index].work_groups, recorded.devices[0].cores);
      ASSERT_EQ(fields(measured.launches[index]), fields(expected));
      for (nanoseconds time = 0; time < expected.duration; ++time) in_progress.insert(expected.start + time);
    }
    ASSERT_EQ(measured.devices[0].duration, in_progress.size());
    ASSERT_EQ(measured.devices[0].busy, brute_force(all_groups(recorded), 1).busy);
  }
}

TEST(TimelineDescription, GivesEveryFigure) {
  trace recorded = trace_of(2, {{held(0, 0, 1'000'000), held(0, 1'000'000, 2'500'000), held(1, 0, 12'340)}});
  recorded.devices[0].name = "GPU\x1b[2J";
  recorded.dropped_spans = 1;
  EXPECT_EQ(describe(recorded),
            "GPU\\x1b[2J ran 3 work-groups from 1 launch in 2.50 ms, on 2 of 2 cores.\n"
            "Utilisation was 50.2%, and the tail lasted 2.49 ms (99.5%).\n"
            "Perfect balance would save 1.24 ms (49.8%).\n"
            "But the longest work-group is the limit, so moving whole work-groups saves at most 1.00 ms.\n"
            "The clock ticks in steps of 32 ns.\n"
            "A full buffer dropped 0 work-groups and 1 span, which the timeline leaves out.\n");
}

TEST(TimelineDescription, SaysWhenThereIsNothingToMeasure) {
  EXPECT_EQ(describe({}), "No work-groups were recorded.\n");
  EXPECT_NE(describe(trace_of(1, {{held(0, 5, 5)}})).find("too short for the clock"), std::string::npos);
}

TEST(TimelineNames, ValidTextIsKept) { EXPECT_EQ(printable("f<int>(é, €, 😀)"), "f<int>(é, €, 😀)"); }

TEST(TimelineNames, ControlCharactersAreSpelledOut) {
  EXPECT_EQ(printable("\0\n\x7f"s), R"(\x00\x0a\x7f)");
  EXPECT_EQ(printable("\u009b\u2028"), R"(\xc2\x9b\xe2\x80\xa8)");
}

TEST(TimelineNames, MalformedBytesAreSpelledOut) {
  EXPECT_EQ(printable("\x80z\xff"), R"(\x80z\xff)") << "stray bytes";
  EXPECT_EQ(printable("\xe2\x82z\xe2\x82"), R"(\xe2\x82z\xe2\x82)") << "cut short";
  EXPECT_EQ(printable("\xc0\xbc\xe0\x80\xbc"), R"(\xc0\xbc\xe0\x80\xbc)") << "overlong";
  EXPECT_EQ(printable("\xed\xa0\x80"), R"(\xed\xa0\x80)") << "surrogate";
  EXPECT_EQ(printable("\xf4\x90\x80\x80"), R"(\xf4\x90\x80\x80)") << "beyond Unicode";
}

TEST(TimelineNames, ShorteningKeepsCharactersWhole) {
  EXPECT_EQ(printable("é€z", 2), "é€…");
  EXPECT_EQ(printable("é€", 2), "é€");
}

TEST(TimelineNames, JsonStringsHoldNoMarkup) {
  EXPECT_EQ(json_string("</script><!--&\"\\\n"), R"("\u003c/script\u003e\u003c!--\u0026\"\\\\x0a")");
}

TEST(TimelineTracks, GroupsThatTouchOrTakeNoTimeShareASlot) {
  const auto tracks = pack_tracks(trace_of(1, {{held(0, 10, 20), held(0, 10, 10), held(0, 0, 10)}}));
  ASSERT_EQ(tracks.size(), 1U);
  EXPECT_EQ(tracks[0].slices.size(), 3U);
}

TEST(TimelineTracks, SpansLieUnderTheirGroupOutermostFirst) {
  trace recorded = trace_of(1, {{held(0, 0, 50, 1), held(0, 10, 90, 2)}});
  constexpr std::uint64_t unrecorded_group = 3;
  recorded.launches[0].spans = {{0, 0, 2, 20, 30}, {0, 0, 2, 20, 80}, {0, 0, unrecorded_group, 0, 5}};
  using slot_depth_index = std::tuple<std::size_t, std::size_t, std::size_t>;
  std::vector<slot_depth_index> placed;
  for (const track& packed : pack_tracks(recorded)) {
    placed.emplace_back(packed.slot, packed.depth, packed.slices.at(0).index);
  }
  EXPECT_EQ(placed, (std::vector<slot_depth_index>{{0, 0, 0}, {1, 0, 1}, {1, 1, 1}, {1, 2, 0}, {2, 1, 2}}));
}

TEST(TimelineTracks, PlaceEveryRecordOnceWithoutOverlap) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const trace recorded = random_trace(seed);
    std::set<std::tuple<bool, std::size_t, std::size_t>> placed;
    for (const track& packed : pack_tracks(recorded)) {
      nanoseconds previous_end = 0;
      for (const slice& next : packed.slices) {
        ASSERT_GE(next.start, std::exchange(previous_end, next.end));
        ASSERT_TRUE(placed.emplace(packed.holds_spans(), next.launch, next.index).second);
      }
    }
    std::size_t records = 0;
    for (const launch& launched : recorded.launches)
      records += launched.work_groups.size() + launched.spans.size();
    ASSERT_EQ(placed.size(), records);
  }
}

TEST(TimelineTracks, AGroupTakesASlotOnlyWhenAllBelowAreHeld) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const trace recorded = random_trace(seed);
    const std::vector<work_group> groups = all_groups(recorded);
    for (const track& packed : pack_tracks(recorded)) {
      if (packed.holds_spans()) continue;
      for (const slice& next : packed.slices) {
        const std::size_t itself = next.end > next.start ? 1 : 0;
        ASSERT_GE(groups_held(groups, packed.core, next.start), packed.slot + itself);
      }
    }
  }
}

TEST(TimelineWriters, JsonTimesAreExactBeyondDoublePrecision) {
  const std::string json =
      written(write_chrome_trace, trace_of(1, {{held(0, 9'007'199'254'740'993, 9'007'199'254'741'000)}}));
  EXPECT_NE(json.find(R"("ts":9007199254740.993,"dur":0.007,)"), std::string::npos);
}

TEST(TimelineWriters, NamesAddNoMarkupToThePage) {
  const trace plain = trace_of(1, {{held(0, 0, 1)}});
  trace hostile = plain;
  hostile.devices[0].name = hostile.launches[0].kernel = hostile.span_names[0] = "</script><!-- trace -->";
  EXPECT_EQ(std::ranges::count(written(write_page, hostile), '<'),
            std::ranges::count(written(write_page, plain), '<'));
}

TEST(TimelineWriters, IgnoreTheStreamsLocale) {
  struct grouped_digits : std::numpunct<char> {
    std::string do_grouping() const override { return "\1"; }
  };
  const trace recorded = random_trace(1);
  for (const auto write : {write_chrome_trace, write_page}) {
    std::ostringstream out;
    out.imbue(std::locale(out.getloc(), new grouped_digits));
    write(recorded, out);
    EXPECT_EQ(out.str(), written(write, recorded));
  }
}

TEST(TimelineWriters, RefuseIndicesThatTheTraceLacks) {
  trace bad_device = trace_of(1, {{}});
  bad_device.launches[0].device = 1;
  trace bad_span = trace_of(1, {{}});
  bad_span.launches[0].spans = {{1, 0, 0, 0, 0}};
  for (const auto write : {write_chrome_trace, write_page}) {
    EXPECT_THROW(written(write, bad_device), std::out_of_range);
    EXPECT_THROW(written(write, bad_span), std::out_of_range);
  }
}

}  // namespace
}  // namespace cohort::timeline_data
