// A program with no Cohort runtime. Exits with 0 if the check that its argument names holds.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstddef>
#include <iterator>
#include <string_view>

#include <cohort/location.hpp>

namespace {

using sycl::khr::execution_location_id;
using sycl::khr::execution_location_range;
using level = sycl::khr::execution_locations;

constexpr int skipped = 77;

bool ids_follow_the_thread() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return false;
  for (unsigned processor = 0; processor < CPU_SETSIZE; ++processor) {
    if (!CPU_ISSET(processor, &allowed)) continue;
    cpu_set_t only{};
    CPU_SET(processor, &only);
    if (sched_setaffinity(0, sizeof only, &only) != 0) return false;
    if (execution_location_id<level::device_core>() != processor) return false;
    if (execution_location_range<level::device_core>() <= processor) return false;
    if (execution_location_range<level::sub_device>() <= execution_location_id<level::sub_device>())
      return false;
  }
  return execution_location_id<level::core_slot>() == 0 &&
         execution_location_range<level::core_slot>() == 1 &&
         execution_location_id<level::core_lane>() == 0 && execution_location_range<level::core_lane>() == 1;
}

/// From here on, any system call but exit_group kills this process.
bool forbid_system_calls() {
  sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP)};
  const sock_fprog filter{std::size(rules), rules};
  return prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

void read_every_level() {
  execution_location_id<level::sub_device>();
  execution_location_id<level::device_core>();
  execution_location_id<level::core_slot>();
  execution_location_id<level::core_lane>();
}

}  // namespace

int main(int count, char** arguments) {
  const std::string_view check = count == 2 ? arguments[1] : "";
  if (check == "ids") return ids_follow_the_thread() ? 0 : 1;
  if (check == "clock") {
    const std::uint64_t start = cohort::target::device_clock();
    usleep(2000);
    return cohort::target::device_clock() - start >= 2'000'000 ? 0 : 1;
  }
  if (check != "filtered-reads" && check != "filtered-system-call") return 2;
  if (!forbid_system_calls()) return skipped;
  if (check == "filtered-reads") read_every_level();
  if (check == "filtered-system-call") syscall(SYS_getppid);
  _exit(0);
}
