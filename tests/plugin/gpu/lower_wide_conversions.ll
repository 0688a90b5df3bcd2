; With constants for operands, what the pass writes folds to the result.
; RUN: %nvptx -passes='cohort-lower-wide-conversions,function(instsimplify)' %s | FileCheck %s
; RUN: %nvptx -passes=cohort-lower-wide-conversions %s | FileCheck %s --check-prefix=WRITTEN

; 2^100 + 2^47 + 1 lies just above a tie, so it rounds up only if the lowest bit is not lost.
; CHECK-LABEL: @rounds_once(
; CHECK-NEXT: ret double 0x4630000000000001
define double @rounds_once() {
  %real = uitofp i128 1267650600228229542234191560705 to double
  ret double %real
}

; CHECK-LABEL: @negative(
; CHECK-NEXT: ret i128 -1267650600228229682971679916032
define i128 @negative() {
  %integer = fptosi double 0xC630000000000001 to i128
  ret i128 %integer
}

; WRITTEN-LABEL: @both_ways(
; WRITTEN-NOT: {{tofp i128|(float|double) %[a-z0-9]+ to i128}}
; WRITTEN: ret i128
define i128 @both_ways(i128 %x) {
  %real = sitofp i128 %x to float
  %integer = fptoui float %real to i128
  ret i128 %integer
}

; WRITTEN-LABEL: @one_word(
; WRITTEN-NEXT: sitofp i64 %x to float
define float @one_word(i64 %x) {
  %real = sitofp i64 %x to float
  ret float %real
}
