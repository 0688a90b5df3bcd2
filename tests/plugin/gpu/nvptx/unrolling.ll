; RUN: %nvptx -passes=cohort-nvptx-allow-unrolling %s | FileCheck %s --check-prefixes=CHECK,ALLOWED
; RUN: %nvptx -passes=cohort-nvptx-allow-unrolling,cohort-nvptx-end-unrolling %s | FileCheck %s --check-prefixes=CHECK,ENDED

; CHECK: "shfl.sync;", ""() [[NAMING:#[0-9]+]]
; CHECK: br i1 %again, {{.*}} !llvm.loop
define void @names_members(i1 %again) convergent {
  br label %loop
loop:
  call void asm sideeffect "shfl.sync;", ""() convergent "cohort-assembly"="lanes"
  br i1 %again, label %loop, label %end
end:
  ret void
}

; CHECK: "shfl.sync;", ""() [[OWN:#[0-9]+]]
; CHECK: br i1 %again, label %loop, label %end{{$}}
define void @own_assembly(i1 %again) convergent {
  br label %loop
loop:
  call void asm sideeffect "shfl.sync;", ""() convergent
  br i1 %again, label %loop, label %end
end:
  ret void
}

; CHECK: [[OWN]] = { convergent }
; ALLOWED: [[NAMING]] = { "cohort-assembly"="lanes" }
; ENDED: [[NAMING]] = { convergent "cohort-assembly"="lanes" }
; CHECK: !"llvm.loop.unroll.count", i32 16
