; RUN: %nvptx -passes=cohort-nvptx-widen-comparisons,dce %s | FileCheck %s

; CHECK-LABEL: @same_place(
; CHECK-NEXT: xor i32 %a, %b
; CHECK-NEXT: and i32 %1, 65280
; CHECK-NEXT: icmp ne i32 %2, 0
define i1 @same_place(i32 %a, i32 %b) {
  %a8 = lshr i32 %a, 8
  %b8 = lshr i32 %b, 8
  %x = trunc i32 %a8 to i8
  %y = trunc i32 %b8 to i8
  %differ = icmp ne i8 %x, %y
  ret i1 %differ
}

; CHECK-LABEL: @signed_with_constant(
; CHECK-NEXT: shl i32 %a, 8
; CHECK-NEXT: ashr i32 %1, 24
; CHECK-NEXT: icmp slt i32 %2, -3
define i1 @signed_with_constant(i32 %a) {
  %a16 = lshr i32 %a, 16
  %x = trunc i32 %a16 to i8
  %is_less = icmp slt i8 %x, -3
  ret i1 %is_less
}

; CHECK-LABEL: @not_of_a_word(
; CHECK: icmp ult i8
define i1 @not_of_a_word(i32 %a, i8 %y) {
  %x = trunc i32 %a to i8
  %is_less = icmp ult i8 %x, %y
  ret i1 %is_less
}
