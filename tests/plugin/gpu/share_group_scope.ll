; RUN: %nvptx -passes=cohort-share-group-scope %s | FileCheck %s
; RUN: sed 's/; and again: //' %s | not %nvptx -passes=cohort-share-group-scope 2>&1 | FileCheck %s --check-prefix=RECURSIVE
; RECURSIVE: parallel_for_work_item cannot be reached through recursion

; CHECK: @group_scope = internal addrspace(3) global i32 undef
declare void @lead(ptr, ptr) "cohort-role"="lead"
declare i32 @task_number(ptr) "cohort-role"="task_number"
declare void @run_task(i32, ptr) "cohort-role"="run_task"
declare void @post(i32, ptr)

define void @task(ptr %context) { ret void }

define void @share_out(ptr %variable) {
  %number = call i32 @task_number(ptr @task)
  call void @post(i32 %number, ptr %variable)
  ; and again: call void @share_out(ptr %variable)
  ret void
}

; Only a variable whose address is used moves to local memory.
; CHECK-LABEL: define void @leader(
; CHECK-NEXT: call void @post(i32 1, ptr addrspacecast (ptr addrspace(3) @group_scope to ptr))
define void @leader(ptr %context) {
  %shared = alloca i32
  %own = alloca i32
  store i32 0, ptr %own
  call void @share_out(ptr %shared)
  ret void
}

; CHECK-LABEL: @kernel(
; CHECK-NEXT: call void @leader(ptr %context)
; CHECK-NEXT: icmp eq i32 %posted, 1
; CHECK: call void @task(ptr %context)
define ptx_kernel void @kernel(ptr %context, i32 %posted) {
  call void @lead(ptr @leader, ptr %context)
  call void @run_task(i32 %posted, ptr %context)
  ret void
}
