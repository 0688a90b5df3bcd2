; RUN: %nvptx -passes=cohort-nvptx-loop-short-kernels %s | FileCheck %s

; CHECK-NOT: @with_barrier_loops
; CHECK: @short_loops = addrspace(1) global i8 1
; CHECK-NOT: @with_barrier_loops

; CHECK-LABEL: @short(
; CHECK-NOT: asm
; CHECK: [[GROUP:%.+]] = phi i32 [ %{{.+}}, %{{.+}} ], [ [[NEXT:%.+]], %{{.+}} ]
; CHECK: store i32 [[GROUP]], ptr %out
; CHECK: [[GRID:%.+]] = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
; CHECK: [[NEXT]] = add nuw i32 [[GROUP]], [[GRID]]
; CHECK: icmp ult i32 [[NEXT]], %groups
define ptx_kernel void @short(i32 %groups, ptr %out) {
  call void asm sideeffect "", "r"(i32 %groups) "cohort-assembly"="range_start"
  %group = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  store i32 %group, ptr %out
  ret void
}

; CHECK-LABEL: @with_barrier(
; CHECK-NEXT: bar.sync
; CHECK-NEXT: ret void
define ptx_kernel void @with_barrier(i32 %groups) {
  call void asm sideeffect "", "r"(i32 %groups) "cohort-assembly"="range_start"
  call void asm sideeffect "bar.sync 0;", ""() "cohort-assembly"="group_barrier"
  ret void
}
