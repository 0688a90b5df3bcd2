; RUN: %nvptx -passes=cohort-trap-throws %s | FileCheck %s --implicit-check-not=__cxa --implicit-check-not=@build_message

; CHECK-DAG: addrspace(1) constant {{.*}}"an exception was thrown, and a GPU cannot handle one
; CHECK-DAG: addrspace(1) constant {{.*}}"an exception was thrown by std::__throw_length_error, and

declare ptr @__cxa_allocate_exception(i64)
declare void @_ZSt20__throw_length_errorPKc(ptr)
declare void @throw_dice()
define internal void @build_message(ptr %exception) { ret void }

; CHECK-LABEL: @kernel(
; CHECK-NEXT: call void @throw_dice()
; CHECK: own:
; CHECK-NEXT: call void @__assertfail(
; CHECK-NEXT: call void @llvm.trap()
; CHECK-NEXT: unreachable
; CHECK: library:
; CHECK-NEXT: call void @__assertfail(
define ptx_kernel void @kernel(i1 %a) {
  call void @throw_dice()
  br i1 %a, label %own, label %library
own:
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  call void @build_message(ptr %exception)
  ret void
library:
  call void @_ZSt20__throw_length_errorPKc(ptr null)
  ret void
}
