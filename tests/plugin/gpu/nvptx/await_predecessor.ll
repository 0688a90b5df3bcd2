; RUN: %nvptx -passes=cohort-nvptx-await-predecessor %s | FileCheck %s

; CHECK-LABEL: @new(
; CHECK-NEXT: %first = alloca
; CHECK-NEXT: %second = alloca
; CHECK-NEXT: %late = alloca
; CHECK-NEXT: call i32 asm sideeffect "griddepcontrol.wait;
; CHECK: ret void
; CHECK: load
define ptx_kernel void @new(ptr %memory) "target-cpu"="sm_90a" {
  %first = alloca i32
  %second = alloca i32
  %value = load i32, ptr %memory
  %late = alloca i32
  ret void
}

; CHECK-LABEL: @old(
; CHECK-NEXT: ret void
define ptx_kernel void @old() "target-cpu"="sm_89" { ret void }

; CHECK-LABEL: @function(
; CHECK-NEXT: ret void
define void @function() "target-cpu"="sm_90" { ret void }
