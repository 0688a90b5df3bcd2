// The image's format is in cohort/abi.hpp. Until it is written, a unit's facts are its metadata.
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "common/calls.hpp"
#include "gpu/passes.hpp"
#include "gpu/refusals.hpp"
#include "gpu/spirv/passes.hpp"
#include "gpu/spirv/translate.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

constexpr StringLiteral facts_metadata = "cohort.facts";

struct noted_fact {
  fact kind;
  StringRef text;
  bool operator==(const noted_fact&) const = default;
};

/// They are pairs of operands.
std::vector<noted_fact> facts_of(const Function& unit) {
  std::vector<noted_fact> facts;
  const MDNode* const list = unit.getMetadata(facts_metadata);
  for (unsigned i = 0; list != nullptr && i < list->getNumOperands(); i += 2) {
    facts.push_back({static_cast<fact>(mdconst::extract<ConstantInt>(list->getOperand(i))->getZExtValue()),
                     cast<MDString>(list->getOperand(i + 1))->getString()});
  }
  return facts;
}

void write_fact(raw_ostream& out, fact kind, StringRef text) {
  const std::uint32_t head[] = {static_cast<std::uint32_t>(kind), static_cast<std::uint32_t>(text.size())};
  out.write(reinterpret_cast<const char*>(head), sizeof head) << text;
  out.write_zeros(static_cast<unsigned>(offsetToAlignment(text.size(), Align(4))));
}

void note_needs(Function& unit) {
  const auto note_type = [&](const Value* value) {
    if (value->getType()->getScalarType()->isDoubleTy()) add_fact(unit, fact::aspect, "fp64");
    if (value->getType()->getScalarType()->isHalfTy()) add_fact(unit, fact::aspect, "fp16");
  };
  for (const Instruction& each : instructions(unit)) {
    note_type(&each);
    for_each(each.operand_values(), note_type);
    if (const Function* const callee = callee_of(each); callee != nullptr && is_external(*callee))
      add_fact(unit, fact::needs, callee->getName());
  }
}

void write_unit(Function& unit, raw_ostream& out) {
  note_needs(unit);
  const std::vector<noted_fact> facts = facts_of(unit);
  const auto named = find_if(facts, [](const noted_fact& each) { return each.kind == fact::unit; });
  const StringRef symbol = named != facts.end() ? named->text : unit.getName();
  write_fact(out, fact::unit, symbol);
  for (const auto& [kind, text] : facts) {
    if (kind != fact::unit) write_fact(out, kind, text);
  }
  if (!unit.hasFnAttribute(refusal_attribute)) {
    Expected<std::string> code = translate(unit, symbol);
    if (code) return write_fact(out, fact::code, *code);
    refuse_at_launch(unit.front().front(), "has something that LLVM cannot translate to SPIR-V (" +
                                               toString(code.takeError()) +
                                               "). Please report this to Cohort");
  }
  write_fact(out, fact::refusal, unit.getFnAttribute(refusal_attribute).getValueAsString());
}

}  // namespace

bool has_fact(const Function& unit, fact kind) {
  return any_of(facts_of(unit), [&](const noted_fact& each) { return each.kind == kind; });
}

void add_fact(Function& unit, fact kind, StringRef text) {
  if (is_contained(facts_of(unit), noted_fact{kind, text})) return;
  LLVMContext& context = unit.getContext();
  SmallVector<Metadata*> list;
  if (const MDNode* const earlier = unit.getMetadata(facts_metadata)) append_range(list, earlier->operands());
  list.push_back(
      ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), static_cast<std::uint32_t>(kind))));
  list.push_back(MDString::get(context, text));
  unit.setMetadata(facts_metadata, MDNode::get(context, list));
}

void write_image(Module& module) {
  if (image_path().empty()) return;
  Error failure = writeToOutput(image_path(), [&](raw_ostream& out) {
    for (Function& each : module) {
      if (!each.isDeclaration() && (each.hasKernelCallingConv() || is_external(each))) write_unit(each, out);
    }
    return Error::success();
  });
  if (failure) module.getContext().emitError(toString(std::move(failure)));
}

}  // namespace cohort::plugin::gpu::spirv
