// A run of a command graph's steps, as a CUDA graph.
//
// The steps are captured from the same calls that would give them to a stream. Now and then they are given to
// the stream instead, as a *rehearsal*, until specialisation has timed and chosen their code.
#pragma once

#include "backends/cuda/launches.hpp"
#include "runtime/device_graph.hpp"

namespace cohort::cuda {

class captured_graph final : public runtime::device_graph {
 public:
  explicit captured_graph(cuda_device& gpu) : gpu_(gpu), memory_(std::make_shared<kernel_memory>(gpu)) {}
  ~captured_graph() override;

  void prepare(const runtime::step_list& steps) override;
  /// Inside the stream's add().
  void launch(const runtime::step_list& steps, stream& chosen);

 private:
  bool is_rehearsal_due() const;
  void rehearse(const runtime::step_list& steps, stream& chosen);
  void capture(const runtime::step_list& steps);
  void add_to_capture(const std::vector<runtime::graph_step>& steps, CUstream recorder,
                      graph_choices& choices);
  void enqueue(const runtime::graph_step& step, const launch_site& site);

  cuda_device& gpu_;
  const std::shared_ptr<kernel_memory> memory_;

  std::mutex mutex_;
  CUgraphExec executable_ = nullptr;
  std::weak_ptr<const std::vector<runtime::graph_step>> captured_;
  graph_choices choices_;
  std::uint64_t launches_ = 0;
  std::uint64_t last_rehearsal_ = 0;
};

}  // namespace cohort::cuda
