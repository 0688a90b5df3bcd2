; RUN: %nvptx -passes=cohort-answer-proof-queries %s | FileCheck %s --implicit-check-not=mov.u32

declare void @use(i32) willreturn memory(none)

; A branch on the group's id keeps everyone together. After one on the thread's, they are so where the arms join.
; CHECK-LABEL: @branches(
; CHECK: by_group:
; CHECK-NEXT: @use(i32 1)
; CHECK: by_thread:
; CHECK-NEXT: @use(i32 0)
; CHECK: join:
; CHECK-NEXT: @use(i32 1)
define ptx_kernel void @branches() {
  %group = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %is_first_group = icmp eq i32 %group, 0
  br i1 %is_first_group, label %by_group, label %join
by_group:
  %a = call i32 asm sideeffect "mov.u32 $0, 0;", "=r"() #0
  call void @use(i32 %a)
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_first_thread = icmp eq i32 %thread, 0
  br i1 %is_first_thread, label %by_thread, label %join
by_thread:
  %b = call i32 asm sideeffect "mov.u32 $0, 0;", "=r"() #0
  call void @use(i32 %b)
  br label %join
join:
  %c = call i32 asm sideeffect "mov.u32 $0, 0;", "=r"() #0
  call void @use(i32 %c)
  ret void
}

; CHECK-LABEL: @may_have_exited(
; CHECK: @use(i32 0)
define ptx_kernel void @may_have_exited() {
  call void asm sideeffect "@p exit;", ""()
  %a = call i32 asm sideeffect "mov.u32 $0, 0;", "=r"() #0
  call void @use(i32 %a)
  ret void
}

; All come here, but some may first have to wait for others.
; CHECK-LABEL: @after_spin(
; CHECK: @use(i32 1)
; CHECK-NEXT: @use(i32 0)
define ptx_kernel void @after_spin(ptr %flag) {
  br label %spin
spin:
  %seen = load volatile i1, ptr %flag
  br i1 %seen, label %end, label %spin
end:
  %all_come = call i32 asm sideeffect "mov.u32 $0, 0;", "=r"() #0
  %in_step = call i32 asm sideeffect "mov.u32 $0, 0;", "=r"() "cohort-assembly"="in_step"
  call void @use(i32 %all_come)
  call void @use(i32 %in_step)
  ret void
}

; A loop of collectives is worth a copy for whole sub-groups.
; CHECK-LABEL: @repeats(
; CHECK: @llvm.nvvm.read.ptx.sreg.ntid.z
; CHECK: and i32 %{{.*}}, 31
; CHECK: @use(i32 1)
; CHECK: @use(i32 0)
define ptx_kernel void @repeats(i1 %again) {
  br label %loop
loop:
  %all_come = call i32 asm sideeffect "mov.u32 $0, 0;", "=r"() #0
  %none_short = call i32 asm sideeffect "mov.u32 $0, 0;", "=r"() "cohort-assembly"="none_short"
  call void @use(i32 %none_short)
  br i1 %again, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @not_inlined(
; CHECK-NEXT: ret i32 0
define i32 @not_inlined() {
  %a = call i32 asm sideeffect "mov.u32 $0, 0;", "=r"() #0
  ret i32 %a
}

attributes #0 = { "cohort-assembly"="all_come" }
