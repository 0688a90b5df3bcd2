; RUN: %nvptx -passes=cohort-isolate-kernels %s | FileCheck %s --implicit-check-not=host_ --implicit-check-not=landingpad

module asm "host_symbol = 0"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @host_constructor, ptr null }]
@host_variable = global i32 0

; Linked images share the collectives' local memory.
; CHECK: @scratch = linkonce_odr addrspace(3) global
@scratch = linkonce_odr addrspace(3) global i32 undef

define void @host_constructor() { ret void }
declare i32 @host_personality(...)

; CHECK: define internal void @helper()
define void @helper() {
  store i32 1, ptr addrspace(3) @scratch
  ret void
}

; CHECK: define weak_odr void @exported()
define void @exported() "cohort-external" { ret void }

; CHECK: define ptx_kernel void @kernel() {
; CHECK-NEXT: call void @helper()
define weak_odr ptx_kernel void @kernel() personality ptr @host_personality {
  invoke void @helper() to label %done unwind label %caught
done:
  ret void
caught:
  landingpad { ptr, i32 } cleanup
  ret void
}
