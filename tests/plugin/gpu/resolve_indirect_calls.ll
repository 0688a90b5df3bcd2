; RUN: %nvptx -passes=cohort-resolve-indirect-calls %s | FileCheck %s

declare void @lead(ptr, ptr) "cohort-role"="lead"
define internal i32 @twice(i32 %x) { ret i32 %x }
define internal i64 @other_type(i64 %x) { ret i64 %x }
define internal i32 @only_handed_over(i32 %x) { ret i32 %x }

; The one candidate of that type is tried, and any other pointer is a fault.
; CHECK-LABEL: @kernel(
; CHECK: store ptr [[TOKEN:inttoptr \(i64 -?[0-9]+ to ptr\)]], ptr %table
; CHECK: call void @lead(ptr @only_handed_over,
; CHECK: icmp eq ptr %function, [[TOKEN]]
; CHECK: call i32 @twice(i32 1)
; CHECK-NOT: icmp
; CHECK: call void @__assertfail(
define ptx_kernel void @kernel(ptr %entry) {
  %table = alloca [2 x ptr]
  store ptr @twice, ptr %table
  %second = getelementptr ptr, ptr %table, i64 1
  store ptr @other_type, ptr %second
  call void @lead(ptr @only_handed_over, ptr null)
  %function = load ptr, ptr %table
  call i32 %function(i32 1)
  ret void
}

; This can only be a function of the host's, and is left to be reported.
; CHECK-LABEL: @captures(
; CHECK-NOT: icmp
; CHECK: call i32 %function(i32 1)
define ptx_kernel void @captures(ptr byval(ptr) %entry) {
  %function = load ptr, ptr %entry
  call i32 %function(i32 1)
  ret void
}
