; RUN: %spirv -passes=cohort-spirv-widen-atomics %s | FileCheck %s --check-prefix=WIDE
; RUN: %spirv -passes=cohort-spirv-widen-atomics,cohort-spirv-lower-atomics %s | FileCheck %s

; WIDE-LABEL: @of_byte(
; WIDE: [[WORD:%.*]] = call ptr @llvm.ptrmask{{.*}}(ptr %at, i64 -4)
; WIDE: cmpxchg ptr [[WORD]], i32
define i8 @of_byte(ptr %at) {
  %old = atomicrmw add ptr %at, i8 1 monotonic
  ret i8 %old
}

; It orders both local and global memory: 0x300, and 0x4 for a release.
; CHECK-LABEL: @of_real(
; CHECK: __spirv_AtomicStore{{.*}}(ptr addrspace(1) %at, i32 1, i32 772, i32
define void @of_real(ptr addrspace(1) %at, float %value) {
  store atomic float %value, ptr addrspace(1) %at syncscope("device") release, align 4
  ret void
}
