; RUN: %host -passes=cohort-cpu-print-shapes -disable-output %s 2>&1 | FileCheck %s --match-full-lines

declare i32 @lane() "cohort-marker"="lane"

; CHECK-LABEL: shapes of values
; CHECK: lane: stride 1
; CHECK-NEXT: triple: stride 3
; CHECK-NEXT: wide: stride 1
; CHECK-NEXT: at: stride 8
; CHECK-NEXT: own: varying
; CHECK-NEXT: common: uniform
; CHECK-NEXT: shifted: stride 1
; CHECK-NEXT: widened: stride 1, unless it wraps
; CHECK-NEXT: square: varying
define void @values(ptr %data) "cohort-lanes"="8" {
entry:
  %lane = call i32 @lane()
  %triple = mul i32 %lane, 3
  %wide = zext i32 %lane to i64
  %at = getelementptr i64, ptr %data, i64 %wide
  %own = load i64, ptr %at
  %common = load i32, ptr %data
  %shifted = add i32 %lane, %common
  %widened = zext i32 %shifted to i64
  %square = mul i32 %lane, %lane
  ret void
}

; A stride shows that all eight lanes are on one side of 32, but not of 3.
; CHECK-LABEL: shapes of branches
; CHECK: below_32: uniform
; CHECK: together: all lanes
; CHECK: below_3: varying
; CHECK: apart: masked
; CHECK: join: all lanes
; CHECK-NEXT: way: varying
define void @branches() "cohort-lanes"="8" {
entry:
  %lane = call i32 @lane()
  %below_32 = icmp ult i32 %lane, 32
  br i1 %below_32, label %together, label %end
together:
  %below_3 = icmp ult i32 %lane, 3
  br i1 %below_3, label %apart, label %join
apart:
  br label %join
join:
  %way = phi i32 [0, %together], [1, %apart]
  br label %end
end:
  ret void
}
