#include "tangles/source_loops.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "tangles/clang_blocks.hpp"

namespace cohort::plugin::tangles {
namespace {

using llvm::BasicBlock;
using llvm::StringRef;

bool is_one_of(const BasicBlock& block, std::initializer_list<StringRef> kinds) {
  return llvm::is_contained(kinds, kind_of(block));
}

/// The loop statements that a walk through the source has entered, and not yet left.
class open_statements {
 public:
  explicit open_statements(const llvm::DominatorTree& dominators) : dominators_(dominators) {}

  /// Returns false if the block ends a loop statement that began before the walk.
  bool pass(const BasicBlock& block) {
    if (is_one_of(block, {"for.end", "while.end", "do.end"})) {
      // A loop that nothing breaks out of has no such block.
      while (!starts_.empty() && !dominators_.dominates(starts_.back(), &block)) starts_.pop_back();
      if (starts_.empty()) return false;
      starts_.pop_back();
    }
    // `while (true)` may have no block for its condition.
    const bool is_body = kind_of(block) == "while.body";
    if (is_one_of(block, {"for.cond", "while.cond", "do.body"}) || (is_body && !awaits_body_))
      starts_.push_back(&block);
    if (is_body || kind_of(block) == "while.cond") awaits_body_ = !is_body;
    return true;
  }

 private:
  const llvm::DominatorTree& dominators_;
  llvm::SmallVector<const BasicBlock*> starts_;
  bool awaits_body_ = false;
};

/// The last block of a loop statement. clang puts a block after the statement only if something leaves that
/// way. Failing that, what follows the statement starts at a label, so the first label is taken for its end.
const BasicBlock* end_of_body(const BasicBlock& header, const BasicBlock& last_repeated,
                              const llvm::DominatorTree& dominators) {
  open_statements inner(dominators);
  const BasicBlock* last = &last_repeated;
  const BasicBlock* before_label = nullptr;
  for (; last->getNextNode() != nullptr && inner.pass(*last->getNextNode()); last = last->getNextNode()) {
    if (before_label == nullptr && kind_of(*last->getNextNode()) == "label") before_label = last;
  }
  if (before_label == nullptr) return last;
  // The block that stopped the walk is this statement's if the part before the label can get there.
  for (const BasicBlock* block = &header; block != before_label->getNextNode();
       block = block->getNextNode()) {
    if (llvm::is_contained(llvm::successors(block), last->getNextNode())) return last;
  }
  return before_label;
}

/// The blocks from the loop's header to the end of its statement, in source order.
llvm::SmallPtrSet<const BasicBlock*, 16> text_of(const llvm::Loop& loop,
                                                 const llvm::DominatorTree& dominators) {
  const BasicBlock* const header = loop.getHeader();
  const BasicBlock* last = header;
  for (const BasicBlock* block = header; block != nullptr; block = block->getNextNode()) {
    if (loop.contains(block)) last = block;
  }
  // A body that ends in a jump goes on after the last block that repeats.
  if (is_one_of(*header, {"for.cond", "while.cond", "while.body"}))
    last = end_of_body(*header, *last, dominators);
  llvm::SmallPtrSet<const BasicBlock*, 16> text;
  for (const BasicBlock* block = header; block != last->getNextNode(); block = block->getNextNode())
    text.insert(block);

  // What destroys a `for` statement's variables stands before its body, but runs after the loop.
  if (kind_of(*header) == "for.cond") {
    const BasicBlock* block = header->getNextNode();
    while (block != nullptr && !is_one_of(*block, {"for.cond", "for.cond.cleanup", "for.body"}))
      block = block->getNextNode();
    if (block != nullptr && kind_of(*block) == "for.cond.cleanup") text.erase(block);
  }
  return text;
}

}  // namespace

source_loops::source_loops(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo natural(dominators);
  const llvm::ReversePostOrderTraversal<llvm::Function*> in_order(&function);
  // Outer loops come first, and each inner one takes its blocks from them.
  for (BasicBlock* const header : in_order) {
    if (!natural.isLoopHeader(header)) continue;
    const llvm::Loop& loop = *natural.getLoopFor(header);
    BasicBlock* const parent = loop_of(*header);
    parents_[header] = parent;
    for (const BasicBlock* const block : loop.blocks()) add(*block, header);

    const auto text = text_of(loop, dominators);
    for (const BasicBlock* const block : in_order) {
      if (!text.contains(block) || loop_of(*block) != parent) continue;
      const auto is_inside = [&](const BasicBlock* from) {
        return loop_of(*from) == header || dominators.dominates(block, from);
      };
      if (!llvm::all_of(llvm::predecessors(block), is_inside)) continue;
      add(*block, header);
      if (!natural.isLoopHeader(block)) continue;
      for (const BasicBlock* const nested : natural.getLoopFor(block)->blocks()) add(*nested, header);
    }
  }
}

bool source_loops::contains(const BasicBlock* loop, const BasicBlock& block) const {
  const BasicBlock* around = loop_of(block);
  while (around != loop && around != nullptr) around = parent_of(*around);
  return around == loop;
}

}  // namespace cohort::plugin::tangles
