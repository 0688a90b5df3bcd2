; RUN: %host -cohort-check -passes=cohort-check-mark-uses %s | FileCheck %s --check-prefix=MARKED
; RUN: %host -cohort-check -passes=cohort-check-mark-uses,cohort-check-drop-needless-uses %s | FileCheck %s --check-prefix=KEPT
; RUN: %host -cohort-check -passes=cohort-check-mark-uses,cohort-check-follow-values %s | FileCheck %s
; RUN: %host -passes=cohort-check-mark-uses,cohort-check-follow-values %s | FileCheck %s --check-prefix=OFF

; OFF-NOT: {{cohort.use|__msan|__tsan}}

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

@factor = external global i32

; MARKED-LABEL: @scale(
; MARKED: @cohort.use(i32 %value)
; MARKED-NEXT: @cohort.use(i32 %factor)
; MARKED-NEXT: %product = mul
; MARKED-NEXT: %bf.clear = and
; KEPT: @cohort.use(i32 %value)
; KEPT-NEXT: %product = mul
; CHECK-LABEL: @scale.checked(
; CHECK: @__tsan_read4(ptr %from)
; CHECK: @__msan_metadata_ptr_for_load_4(ptr %from)
; CHECK: @__msan_warning(
; CHECK: ret void
define linkonce_odr void @scale(ptr %to, ptr %from, ptr %bits) sanitize_thread {
  %value = load i32, ptr %from
  %factor = load i32, ptr @factor
  %fields = load i32, ptr %bits
  %product = mul i32 %value, %factor
  %bf.clear = and i32 %fields, 7
  store i32 %product, ptr %to
  store i32 %bf.clear, ptr %bits
  ret void
}

define void @in_kernels() sanitize_thread "cohort-role"="external" {
  call void @scale(ptr null, ptr null, ptr null)
  ret void
}

; MARKED-LABEL: @on_host(
; MARKED-NEXT: add
; CHECK-LABEL: @on_host(
; CHECK-NEXT: add
define i32 @on_host(i32 %value) sanitize_thread {
  %next = add i32 %value, 1
  ret i32 %next
}
