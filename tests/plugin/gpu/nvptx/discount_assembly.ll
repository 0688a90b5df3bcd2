; RUN: %nvptx -passes='cohort-nvptx-discount-assembly,print<cost-model>' -disable-output %s 2>&1 | FileCheck %s

define void @f() {
; CHECK: cost of 0 {{.*}} sideeffect "/**/ shfl.sync;"
  call void asm sideeffect "shfl.sync;", ""() "cohort-assembly"="lanes"
; CHECK: cost of 1 {{.*}} "shfl.sync;"
  call void asm sideeffect "shfl.sync;", ""()
; CHECK: cost of 1 {{.*}} "bar.sync 0;"
  call void asm sideeffect "bar.sync 0;", ""() "cohort-assembly"="group_barrier"
  ret void
}
