; RUN: %nvptx -passes=cohort-nvptx-name-address-spaces %s | FileCheck %s

@local = addrspace(3) global i32 undef
@table = constant i32 1

define ptx_kernel void @kernel(ptr readonly byval(ptr) %entry) {
  %captured = load ptr, ptr %entry
  %loaded = load ptr, ptr %captured
; CHECK: "atom.global.add.u32 {{.*}}(ptr addrspace(1)
  call i32 asm sideeffect "atom.add.u32 $0, [$1], 1;", "=r,l"(ptr %captured) #0
; CHECK: "atom.shared.add.u32 {{.*}}(ptr addrspace(3) @local)
  call i32 asm sideeffect "atom.add.u32 $0, [$1], 1;", "=r,l"(ptr addrspacecast (ptr addrspace(3) @local to ptr)) #0
; CHECK: "atom.add.u32 {{.*}}(ptr %loaded)
  call i32 asm sideeffect "atom.add.u32 $0, [$1], 1;", "=r,l"(ptr %loaded) #0
; A program's own assembly is not touched.
; CHECK: "atom.add.u32 {{.*}}(ptr %captured)
  call i32 asm sideeffect "atom.add.u32 $0, [$1], 1;", "=r,l"(ptr %captured)
; CHECK: load i32, ptr @table
  load atomic i32, ptr @table monotonic, align 4
  ret void
}

attributes #0 = { "cohort-assembly"="atomic" }
