; RUN: %nvptx -passes=cohort-nvptx-mark-waiting-ptx %s | FileCheck %s

; CHECK: "bar.sync 1;", ""() [[WAITS:#[0-9]+]]
; CHECK: "mbarrier.try_wait.b64 p, [b], s;", ""() [[WAITS]]
; CHECK: "membar.gl;", ""(){{$}}
; CHECK: "bar.sync 0;", ""() [[ROLE:#[0-9]+]]
define void @f() {
  call void asm sideeffect "bar.sync 1;", ""()
  call void asm sideeffect "mbarrier.try_wait.b64 p, [b], s;", ""()
  call void asm sideeffect "membar.gl;", ""()
  call void asm sideeffect "bar.sync 0;", ""() "cohort-assembly"="group_barrier"
  ret void
}

; CHECK-DAG: [[WAITS]] = { "cohort-may-wait" }
; CHECK-DAG: [[ROLE]] = { "cohort-assembly"="group_barrier" }
