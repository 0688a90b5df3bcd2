; RUN: %host -passes=cohort-cpu-widen %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=BAILS --implicit-check-not="bails out" < %t

declare i32 @lane() "cohort-marker"="lane"
declare void @barrier(i64) "cohort-marker"="lane_barrier"
declare void @stop(i32, ptr, ptr) "cohort-marker"="stop"

; The other lanes only return, so nobody has to look for them.
; CHECK-LABEL: define internal i64 @proved.region(
; CHECK-NOT: __cohort_note_absence
define void @proved(ptr %data) #0 {
  %lane = call i32 @lane()
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %then, label %end
then:
  call void @barrier(i64 170)
  br label %end
end:
  ret void
}

; Members may be on their way to the later barrier, so the code tests that as it runs.
; CHECK-LABEL: define internal i64 @tested.region(
; CHECK: call i64 @__cohort_note_absence(
define void @tested(ptr %data) #0 {
  %lane = call i32 @lane()
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %then, label %end
then:
  %members = load i64, ptr %data
  call void @barrier(i64 %members)
  br label %end
end:
  call void @barrier(i64 255)
  ret void
}

; Fibers would join these two calls, and lanes in step cannot.
; BAILS: two_calls bails out: the lanes of a sub-group might not come to a collective together
define void @two_calls(ptr %data) #0 {
  %lane = call i32 @lane()
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %then, label %else
then:
  call void @barrier(i64 255)
  ret void
else:
  call void @barrier(i64 255)
  ret void
}

; BAILS: two_stops bails out: neighbouring work-items might wait at different barriers
define void @two_stops(ptr %data) #0 {
  %lane = call i32 @lane()
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %then, label %else
then:
  store i32 1, ptr %data
  call void @stop(i32 1, ptr null, ptr null)
  ret void
else:
  store i8 2, ptr %data
  call void @stop(i32 1, ptr null, ptr null)
  ret void
}

attributes #0 = { "cohort-lanes"="8" "cohort-sub-group" "cohort-regular" }
