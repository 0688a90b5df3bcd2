; RUN: %spirv -passes=cohort-spirv-flatten-address-spaces %s | FileCheck %s --check-prefix=FLAT
; RUN: %spirv -passes=cohort-spirv-flatten-address-spaces,cohort-spirv-restore-address-spaces %s | FileCheck %s

; FLAT: @table = constant
; FLAT: @tile = addrspace(3) global
; CHECK: @table = addrspace(1) constant
@table = addrspace(1) constant i32 7
@tile = addrspace(3) global i32 undef

; FLAT: %out = load ptr, ptr %0
; FLAT: load i32, ptr @table

; A captured pointer is global, and a variable's is of its own space.
; CHECK: [[OUT:%.*]] = inttoptr i64 {{.*}} to ptr addrspace(1)
; CHECK: store i32 %value, ptr addrspace(1) [[OUT]]
; CHECK: store i32 %value, ptr addrspace(3) @tile
define spir_kernel void @kernel(ptr readonly byval(ptr addrspace(4)) %captures) {
  %generic = addrspacecast ptr %captures to ptr addrspace(4)
  %out = load ptr addrspace(4), ptr addrspace(4) %generic
  %value = load i32, ptr addrspace(4) addrspacecast (ptr addrspace(1) @table to ptr addrspace(4))
  store i32 %value, ptr addrspace(4) %out
  store i32 %value, ptr addrspace(4) addrspacecast (ptr addrspace(3) @tile to ptr addrspace(4))
  ret void
}

; Large captures come through memory, and a work-item that writes to them has a copy.
; CHECK: @reads_large(i64 %0, ptr addrspace(1) %1)
; CHECK: load i32, ptr addrspace(1) %1
; CHECK: @writes_large(i64 %0, ptr addrspace(1) %1)
; CHECK: [[COPY:%.*]] = alloca [200 x i32]
; CHECK: @llvm.memcpy.p0.p1.i64(ptr align 4 [[COPY]], ptr addrspace(1) align 4 %1, i64 800
; CHECK: store i32 1, ptr [[COPY]]
define spir_kernel void @reads_large(i64 %launch, ptr readonly byval({ [200 x i32] }) %captures) {
  %value = load i32, ptr %captures
  ret void
}

define spir_kernel void @writes_large(i64 %launch, ptr byval({ [200 x i32] }) %captures) {
  store i32 1, ptr %captures
  ret void
}
