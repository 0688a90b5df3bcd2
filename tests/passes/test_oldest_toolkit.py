"""The oldest CUDA toolkit that Cohort supports builds its kernels. OLDEST_CUDA names where that is."""

import os
import sys

from support import ROOT, SKIPPED, ToolTest, main, run

TOOLKIT = os.environ.get("OLDEST_CUDA", "")


class OldestToolkit(ToolTest):
    def test_builds_every_kind_of_kernel(self) -> None:
        # Between them: collectives, atomics, reductions, the root group, and calls into another file.
        for source, gpu in (("cuda/pinned_kernels.cpp", "sm_90"), ("linking/branches.cpp", "sm_70")):
            flags = [f"--cuda-path={TOOLKIT}", f"--gpu={gpu}", "--keep=.", f"-I{ROOT / 'tests'}"]
            self.succeeds(self.cohort(*flags, "-c", ROOT / "tests" / source))
        self.assertIn(".version 8.0", (self.scratch / "pinned_kernels.sm_90.ptx").read_text())
        self.succeeds(self.cohort("--gpu=sm_90", "-c", ROOT / "examples/conjugate_gradients.cpp", CUDA_HOME=TOOLKIT))

    def test_builds_clusters_split_barriers_and_copies(self) -> None:
        (self.scratch / "cluster.cpp").write_text("""
            #include <sycl/sycl.hpp>
            void launch(sycl::handler& h, sycl::local_accessor<int> tile, int* values) {
              h.parallel_for(sycl::nd_range<1>(64, 32), [=](sycl::nd_item<1> item) {
                const auto cluster = item.ext_codeplay_cuda_get_cluster_group();
                item.async_work_group_copy(sycl::local_ptr<int>(&tile[0]), sycl::global_ptr<int>(values), 32).wait();
                cohort::wait(item.get_group(), cohort::arrive(item.get_group()));
                cohort::wait(cluster, cohort::arrive(cluster));
                int* const next = cluster.map_cluster_local_pointer(&tile[0], 1);
                values[cluster.get_linear_cluster_group_id_for_local_pointer(next)] =
                    sycl::reduce_over_group(cluster, *next, sycl::plus<>());
              });
            }""")
        self.succeeds(self.cohort("--gpu=sm_70,sm_80,sm_90", "-c", "cluster.cpp", CUDA_HOME=TOOLKIT))

    def test_names_what_it_lacks(self) -> None:
        (self.scratch / "empty.cpp").touch()
        self.fails(self.cohort("--gpu=sm_100", "empty.cpp", CUDA_HOME=TOOLKIT), "CUDA 12.0", "sm_100", "sm_70")

    def test_compiles_the_back_end(self) -> None:
        (header,) = (path for path, _, files in os.walk(TOOLKIT) if "cuda.h" in files)
        sources = [path for path in sorted((ROOT / "src/backends/cuda").glob("*.cpp")) if path.name != "no_cuda.cpp"]
        (self.scratch / "all.cpp").write_text("".join(f'#include "{path}"\n' for path in sources))
        flags = ["-std=c++20", "-fsyntax-only", f"-I{header}", f"-I{ROOT / 'src'}", f"-I{ROOT / 'include'}"]
        self.succeeds(run(os.environ.get("CXX", "g++"), *flags, self.scratch / "all.cpp"))


if __name__ == "__main__":
    if not TOOLKIT:
        print("Skipped: OLDEST_CUDA is not set")
        sys.exit(SKIPPED)
    main(needs_gpu_compiler=True)
