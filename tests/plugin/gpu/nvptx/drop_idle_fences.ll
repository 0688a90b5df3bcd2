; RUN: %nvptx -passes=cohort-nvptx-drop-idle-fences %s | FileCheck %s

@tile = addrspace(3) global i32 poison

; CHECK-LABEL: @constant_read_then_write(
; CHECK-NOT: fence
define ptx_kernel void @constant_read_then_write(ptr %p, ptr %q, i1 %again) {
entry:
  %x = load i32, ptr %p, !invariant.load !{}
  br label %order
order:
  call void asm sideeffect "fence;", "~{memory}"() #0
  br label %later
later:
  store i32 %x, ptr %q
  br label %end
end:
  ret void
}

; CHECK-LABEL: @read_then_write(
; CHECK: fence
define ptx_kernel void @read_then_write(ptr %p, ptr %q, i1 %again) {
entry:
  %x = load i32, ptr %p
  br label %order
order:
  call void asm sideeffect "fence;", "~{memory}"() #0
  br label %later
later:
  store i32 %x, ptr %q
  br label %end
end:
  ret void
}

; CHECK-LABEL: @write_then_read(
; CHECK: fence
define ptx_kernel void @write_then_read(ptr %p, ptr %q, i1 %again) {
entry:
  store i32 1, ptr %p
  br label %order
order:
  call void asm sideeffect "fence;", "~{memory}"() #0
  br label %later
later:
  %x = load i32, ptr %q
  br label %end
end:
  ret void
}

; CHECK-LABEL: @write_in_every_turn(
; CHECK: fence
define ptx_kernel void @write_in_every_turn(ptr %p, ptr %q, i1 %again) {
entry:
  %x = load i32, ptr %p, !invariant.load !{}
  br label %order
order:
  call void asm sideeffect "fence;", "~{memory}"() #0
  br label %later
later:
  store i32 %x, ptr %q
  br i1 %again, label %order, label %end
end:
  ret void
}

; CHECK-LABEL: @own_local_memory(
; CHECK-NOT: fence
define ptx_kernel void @own_local_memory(ptr %p, ptr %q, i1 %again) {
entry:
  store i32 1, ptr addrspace(3) @tile
  br label %order
order:
  call void asm sideeffect "fence;", "~{memory}"() #0
  br label %later
later:
  store i32 1, ptr %q
  br label %end
end:
  ret void
}

; CHECK-LABEL: @mapped_local_memory(
; CHECK: fence
define ptx_kernel void @mapped_local_memory(ptr %p, ptr %q, i1 %again) {
entry:
  store i32 1, ptr addrspace(3) @tile
  br label %order
order:
  call void asm sideeffect "fence;", "~{memory}"() #0
  br label %later
later:
  %theirs = call ptr asm "mapa;", "=l"() #1
  %x = load i32, ptr %theirs
  br label %end
end:
  ret void
}

attributes #0 = { "cohort-assembly"="cluster_order" }
attributes #1 = { "cohort-assembly"="neighbour" }
