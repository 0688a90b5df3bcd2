; RUN: %nvptx -passes=cohort-nvptx-keep-counts %s | FileCheck %s

declare void @use(i32)

; CHECK-LABEL: @kernel(
; CHECK: call void @use(i32 0)
; CHECK: %[[COUNT:.*]] = phi i32 [ %{{.*}}, %copy ], [ 0, %entry ]
; CHECK: call void @use(i32 %[[COUNT]])
define ptx_kernel void @kernel(i1 %copies) {
entry:
  %before = call i32 asm sideeffect "mov.u32 $0, 0;", "=r"() #0
  call void @use(i32 %before)
  br i1 %copies, label %copy, label %join
copy:
  call void asm sideeffect "cp.async.commit_group;", ""() #1
  br label %join
join:
  %after = call i32 asm sideeffect "mov.u32 $0, 0;", "=r"() #0
  call void @use(i32 %after)
  ret void
}

; CHECK-LABEL: @rounds(
; CHECK: %[[NEXT:.*]] = add i32 0, 1
; CHECK: call void @use(i32 0)
; CHECK: call void @use(i32 %[[NEXT]])
define ptx_kernel void @rounds() {
  %first = call i32 asm sideeffect "mov.u32 $0, 0;", "=r"() #2
  call void @use(i32 %first)
  %second = call i32 asm sideeffect "mov.u32 $0, 0;", "=r"() #2
  call void @use(i32 %second)
  ret void
}

; CHECK-LABEL: @not_inlined(
; CHECK: call void @use(i32 %count)
define void @not_inlined() {
  %count = call i32 asm sideeffect "mov.u32 $0, 0;", "=r"() #0
  call void @use(i32 %count)
  ret void
}

attributes #0 = { "cohort-assembly"="batch_count" }
attributes #1 = { "cohort-assembly"="end_batch" }
attributes #2 = { "cohort-assembly"="mail_round" }
