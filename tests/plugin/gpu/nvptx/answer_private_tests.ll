; RUN: %nvptx -passes=cohort-nvptx-answer-private-tests %s | FileCheck %s

declare void @use(i1, i1, i1)

; CHECK-LABEL: @kernel(
; CHECK: call void @use(i1 true, i1 false, i1 %unknown)
define ptx_kernel void @kernel(ptr %info, ptr readonly captures(none) byval(ptr) %entry) {
  %variable = alloca i32
  %captured = load ptr, ptr %entry
  %loaded = load ptr, ptr %captured
  %private = call i1 @llvm.nvvm.isspacep.local(ptr %variable)
  %global = call i1 @llvm.nvvm.isspacep.local(ptr %captured)
  %unknown = call i1 @llvm.nvvm.isspacep.local(ptr %loaded)
  call void @use(i1 %private, i1 %global, i1 %unknown)
  ret void
}

; CHECK-LABEL: @without_private_memory(
; CHECK: call void @use(i1 false,
define ptx_kernel void @without_private_memory(ptr %info) {
  %loaded = load ptr, ptr %info
  %unknown = call i1 @llvm.nvvm.isspacep.local(ptr %loaded)
  call void @use(i1 %unknown, i1 true, i1 true)
  ret void
}

; Its caller may have some.
; CHECK-LABEL: @function(
; CHECK: ret i1 %unknown
define i1 @function(ptr %p) {
  %unknown = call i1 @llvm.nvvm.isspacep.local(ptr %p)
  ret i1 %unknown
}
