; RUN: %spirv -passes=cohort-spirv-prepare-for-inlining,cohort-spirv-report-faults,cohort-spirv-choose-layouts,cohort-spirv-split-by-device,cohort-spirv-write-image \
; RUN:   -cohort-manifest=%t.spirv.manifest %s 2>%t.warnings | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARNING < %t.warnings
; RUN: tr -c '[:print:]' '\n' < %t.spirv | FileCheck %s --check-prefix=IMAGE

declare void @abort()
declare i1 @is_flat() "cohort-role"="is_flat"
declare i1 @is_on_cpu() "cohort-role"="is_on_cpu"

define void @again() {
  call void @again()
  ret void
}

; WARNING: a kernel will be refused: it calls 'again', which is recursive
; IMAGE: recursive_kernel
; IMAGE: calls 'again', which is recursive
define spir_kernel void @recursive_kernel() {
  call void @again()
  ret void
}

; It leaves word, and returns.
; CHECK-LABEL: @failing_kernel(
; CHECK-NOT: @abort
; CHECK: store i64 -{{[0-9]+}}, ptr
; CHECK-NEXT: ret void
; IMAGE: failing_kernel
; IMAGE: it called abort
define spir_kernel void @failing_kernel(ptr byval([2 x i64]) %launch) {
  call void @abort()
  unreachable
}

; It sees no lanes, so it keeps its shape. It has a copy for each kind of device.
; CHECK-LABEL: @asking_kernel(
; CHECK: select i1 false, i32 1, i32 2
; CHECK: select i1 false, i32 %shape, i32 3
; CHECK-LABEL: @asking_kernel.{{.*}}(
; CHECK: select i1 true, i32 %shape, i32 3
define spir_kernel void @asking_kernel(ptr addrspace(1) %out) {
  %flat = call i1 @is_flat()
  %cpu = call i1 @is_on_cpu()
  %shape = select i1 %flat, i32 1, i32 2
  %answer = select i1 %cpu, i32 %shape, i32 3
  store i32 %answer, ptr addrspace(1) %out
  ret void
}
