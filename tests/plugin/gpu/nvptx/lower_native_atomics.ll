; RUN: %nvptx -passes=cohort-nvptx-lower-native-atomics %s | FileCheck %s

; A generic address may be private, where a GPU has no atomics.
; CHECK-LABEL: @generic(
; CHECK: call i1 @llvm.nvvm.isspacep.local(ptr %p)
; CHECK: load i32, ptr %p
; CHECK: store i32
; CHECK: fence seq_cst
; CHECK: "atom.acq_rel.sys.add.u32 $0, [$1], $2;", {{.*}}(ptr %p, i32 -3) [[ATOMIC:#[0-9]+]]
define i32 @generic(ptr %p) {
  %old = atomicrmw sub ptr %p, i32 3 seq_cst
  ret i32 %old
}

; CHECK-LABEL: @narrow(
; CHECK-NEXT: fence release
; CHECK-NEXT: atomicrmw add ptr addrspace(1) %p, i8 1 release
; CHECK-NEXT: ret
define void @narrow(ptr addrspace(1) %p) {
  atomicrmw add ptr addrspace(1) %p, i8 1 release
  ret void
}

; CHECK-LABEL: @fences(
; CHECK-NEXT: asm sideeffect "", "~{memory}"
; CHECK-NEXT: fence acquire
define void @fences() {
  fence syncscope("singlethread") seq_cst
  fence syncscope("workgroup") acquire
  ret void
}

; CHECK: [[ATOMIC]] = { nounwind "cohort-assembly"="atomic" }
