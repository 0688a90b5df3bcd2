; RUN: %nvptx -passes=cohort-nvptx-move-to-start %s | FileCheck %s

; CHECK-LABEL: entry:
; CHECK-NEXT: "set;"
; CHECK-NOT: "set;"
define ptx_kernel void @kernel(i1 %again) {
entry:
  br label %loop
loop:
  call void asm sideeffect "set;", "r"(i32 8) #0
  call void asm sideeffect "set;", "r"(i32 8) #0
  br i1 %again, label %loop, label %end
end:
  ret void
}

attributes #0 = { "cohort-assembly"="at_start" }
