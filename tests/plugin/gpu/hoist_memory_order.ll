; RUN: %nvptx -passes=cohort-hoist-memory-order %s | FileCheck %s

; CHECK-LABEL: @only_shuffles(
; CHECK: bar.warp.sync
; CHECK: loop:
; CHECK-NOT: bar.warp.sync
define ptx_kernel void @only_shuffles(ptr %data, i1 %again) {
entry:
  br label %loop
loop:
  call void asm sideeffect "bar.warp.sync $0;", "r,~{memory}"(i32 -1) "cohort-assembly"="order"
  call i32 asm sideeffect "shfl.sync.up.b32 $0, 1, 1, 0, -1;", "=r"() "cohort-assembly"="lanes"
  call void asm sideeffect "bar.warp.sync $0;", "r,~{memory}"(i32 -1) "cohort-assembly"="order"
  br i1 %again, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @stores(
; CHECK: loop:
; CHECK-NEXT: bar.warp.sync
define ptx_kernel void @stores(ptr %data, i1 %again) {
entry:
  br label %loop
loop:
  call void asm sideeffect "bar.warp.sync $0;", "r,~{memory}"(i32 -1) "cohort-assembly"="order"
  store i32 1, ptr %data
  br i1 %again, label %loop, label %end
end:
  ret void
}

; Other warps' writes come in at a barrier.
; CHECK-LABEL: @with_barrier(
; CHECK: loop:
; CHECK-NEXT: bar.warp.sync
define ptx_kernel void @with_barrier(ptr %data, i1 %again) {
entry:
  br label %loop
loop:
  call void asm sideeffect "bar.warp.sync $0;", "r,~{memory}"(i32 -1) "cohort-assembly"="order"
  call void asm sideeffect "bar.sync 0;", "~{memory}"() "cohort-assembly"="group_barrier"
  br i1 %again, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @some_lanes(
; CHECK: loop:
; CHECK-NEXT: bar.warp.sync
define ptx_kernel void @some_lanes(ptr %data, i1 %again) {
entry:
  br label %loop
loop:
  call void asm sideeffect "bar.warp.sync $0;", "r,~{memory}"(i32 255) "cohort-assembly"="order"
  br i1 %again, label %loop, label %end
end:
  ret void
}
