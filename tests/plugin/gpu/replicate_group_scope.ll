; RUN: %nvptx -passes=cohort-replicate-group-scope,globaldce %s | FileCheck %s
; RUN: sed 's/; atomic: //' %s | %nvptx -passes=cohort-replicate-group-scope | FileCheck %s --check-prefix=LED
; RUN: sed 's/; not uniform: //' %s | %nvptx -passes=cohort-replicate-group-scope | FileCheck %s --check-prefix=LED
; LED-NOT: addrspace(3)
; LED-LABEL: @kernel(
; LED: call void @fall_back()

declare i1 @replicate(ptr, ptr, ptr, ptr) "cohort-role"="replicate"
declare i1 @run_own_share(ptr, ptr) "cohort-role"="run_own_share"
declare void @barrier()
declare i1 @is_leader()
declare void @fall_back()
declare void @use(i32)

; The work-items write one variable, and only read the other. They reach both through a closure.
define internal void @task(ptr %closure) {
  %written = load ptr, ptr %closure
  %second = getelementptr ptr, ptr %closure, i64 1
  %read = load ptr, ptr %second
  %value = load i32, ptr %read
  call void @use(i32 %value)
  store i32 %value, ptr %written
  ret void
}

define internal void @group_code(ptr %captures) {
  %written = alloca i32
  %read = alloca i32
  %closure = alloca [2 x ptr]
  %out = load ptr, ptr %captures
  store i32 0, ptr %written
  store i32 7, ptr %read
  store ptr %written, ptr %closure
  %second = getelementptr ptr, ptr %closure, i64 1
  store ptr %read, ptr %second
  call i1 @run_own_share(ptr @task, ptr %closure)
  %result = load i32, ptr %written
  store i32 %result, ptr %out
  ; atomic: atomicrmw add ptr %out, i32 1 monotonic
  ; not uniform: %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ; not uniform: store i32 %id, ptr %out
  ret void
}

; CHECK: @group_scope = internal addrspace(3) global i32 undef
; CHECK-NOT: addrspace(3) global
; CHECK-LABEL: @kernel(
; CHECK-NEXT: call void @[[COPY:group_code.*]](ptr %captures)
; CHECK-NOT: @fall_back
; CHECK: define internal void @[[COPY]](
; CHECK: call i1 @is_leader()
; CHECK: store i32 0, {{.*}}@group_scope
; CHECK: call void @barrier()
; CHECK-NEXT: call void @use(i32 7)
; CHECK-NEXT: store i32 7, {{.*}}@group_scope
; CHECK-NEXT: call void @barrier()
; CHECK-NEXT: %result = load
; CHECK-NEXT: call void @barrier()
; CHECK-NEXT: call i1 @is_leader()
; CHECK: store i32 %result, ptr %out
define ptx_kernel void @kernel(ptr %captures) {
  %is_done = call i1 @replicate(ptr @group_code, ptr %captures, ptr @barrier, ptr @is_leader)
  br i1 %is_done, label %end, label %lead
lead:
  call void @fall_back()
  br label %end
end:
  ret void
}
