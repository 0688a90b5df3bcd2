; RUN: rm -f %t
; RUN: %nvptx -passes=cohort-write-manifest -cohort-manifest=%t -disable-output %s
; RUN: FileCheck %s --match-full-lines --implicit-check-not={{.}} < %t
; CHECK: target nvptx64-nvidia-cuda
; CHECK: format cuda-fatbin
; CHECK: section .nv_fatbin
; CHECK: defines exported
; CHECK: needs imported
; CHECK: slot $___cohort_slot_1F_v$2E1:v.1

; RUN: not %nvptx -passes=cohort-write-manifest -cohort-manifest=%t/below_a_file %s 2>&1 | FileCheck %s --check-prefix=FAILS
; FAILS: cannot write {{.*}}below_a_file

@__cohort_slot_1F_v.1 = addrspace(4) constant ptr null
@ordinary = global i32 0

define void @exported() "cohort-external" {
  call void @imported()
  ret void
}
declare void @imported() "cohort-external"
declare void @never_called() "cohort-external"
