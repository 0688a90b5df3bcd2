; RUN: %host -passes=cohort-cpu-cut-regions %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=BAILS --implicit-check-not="bails out" < %t

declare i32 @lane() "cohort-marker"="lane"
declare void @stop(i32, ptr, ptr) "cohort-marker"="stop"

; What was loaded is saved. What follows from the lane is computed again.
; CHECK-LABEL: define internal i64 @kernel.region(
; CHECK: %loaded = load i32
; CHECK: call void @"cohort.save{{.*}}"(i32 [[SLOT:[0-9]+]], i32 %loaded)
; CHECK-NEXT: call void @"cohort.leave{{.*}}"(i32 1)
; CHECK-LABEL: define internal i64 @kernel.region.{{[0-9]+}}(
; CHECK-DAG: call i32 @lane()
; CHECK-DAG: [[VALUE:%.*]] = call i32 @"cohort.restore{{.*}}"(i32 [[SLOT]])
; CHECK: store i32 [[VALUE]]
; CHECK: call void @"cohort.leave{{.*}}"(i32 0)
define void @kernel(ptr %data) "cohort-lanes"="8" {
  %lane = call i32 @lane()
  %at = getelementptr i32, ptr %data, i32 %lane
  %loaded = load i32, ptr %at
  call void @stop(i32 1, ptr null, ptr null)
  store i32 %loaded, ptr %at
  ret void
}

; BAILS: unknown_resolver bails out: a collective was not inlined
define void @unknown_resolver(ptr %resolver) "cohort-lanes"="8" {
  call void @stop(i32 1, ptr %resolver, ptr null)
  ret void
}
