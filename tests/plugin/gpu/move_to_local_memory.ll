; RUN: %nvptx -passes=cohort-move-to-local-memory %s | FileCheck %s

%"struct.cohort::target::work_group_object" = type { i32 }
%wrapper = type { %"struct.cohort::target::work_group_object" }

; CHECK: @own = internal addrspace(3) global %wrapper undef, align 64
@own = internal addrspace(1) global %wrapper zeroinitializer, align 64
; CHECK: @of_another_file = linkonce_odr addrspace(3) global %wrapper undef
@of_another_file = external global %wrapper
; CHECK: @plain = global { i32 } zeroinitializer
@plain = global { i32 } zeroinitializer

; CHECK-LABEL: @address(
; CHECK-NEXT: ret ptr addrspacecast (ptr addrspace(3) @own to ptr)
define ptr @address() {
  ret ptr addrspacecast (ptr addrspace(1) @own to ptr)
}
