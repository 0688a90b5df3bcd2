#include <fstream>
#include <iomanip>

#include "runtime/graphs/draft_graph.hpp"
#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace cohort::runtime {
namespace {

std::string label_of(const graph_node& node, bool is_verbose) {
  const recorded_group& group = node.choice->chosen();
  const sycl::detail::operation& work = group.work();
  std::string label = text(node.index, ": ", name_of(group.type));
  if (group.type == node_type::kernel) {
    label += ' ' + kernel_name(*work.launch.kernel);
    if (is_verbose) label += " over " + shape_text(work.launch.global, work.launch.dimensions);
  } else if (is_verbose && work.destination != nullptr && group.type != node_type::subgraph) {
    label += text(", ", work.bytes, " bytes at ", work.destination,
                  work.source == nullptr ? "" : text(" from ", work.source));
  }
  return label;
}

}  // namespace

void print_graph(const draft_graph& graph, const std::string& path, bool is_verbose) {
  if (!path.ends_with(".dot"))
    throw error(sycl::errc::invalid, "print_graph writes only Graphviz's format, and ", path,
                " does not end in .dot");
  std::ofstream file(path);
  file << "digraph commands {\n";
  for (const auto lock = lock_graphs(); const std::shared_ptr<graph_node>& node : graph.nodes()) {
    file << "  " << node->index << " [label=" << std::quoted(label_of(*node, is_verbose)) << "];\n";
    for (const std::size_t each : node->predecessors) file << "  " << each << " -> " << node->index << ";\n";
  }
  file << "}\n" << std::flush;
  if (!file) throw error(sycl::errc::invalid, "print_graph cannot write ", path, ". Name a writable place");
}

}  // namespace cohort::runtime
