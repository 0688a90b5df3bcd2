; RUN: %nvptx -passes=cohort-redirect-device-globals %s | FileCheck %s

@_Z7counterB20cohort_device_global = global { i32 } zeroinitializer
@ordinary = global { i32 } zeroinitializer

; CHECK: [[SLOT:@__cohort_slot_[0-9A-F]+__Z7counterB20cohort_device_global]] = linkonce addrspace(4) externally_initialized constant ptr null
; CHECK-NOT: __cohort_slot
; CHECK-LABEL: @kernel(
; CHECK-NEXT: [[COPY:%.*]] = load ptr, ptr addrspace(4) [[SLOT]]
; CHECK-NEXT: store i32 1, ptr [[COPY]]
; CHECK-NEXT: store i32 2, ptr @ordinary
define ptx_kernel void @kernel() {
  store i32 1, ptr @_Z7counterB20cohort_device_global
  store i32 2, ptr @ordinary
  ret void
}
