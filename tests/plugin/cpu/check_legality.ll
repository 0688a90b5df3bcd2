; RUN: %host -passes=cohort-cpu-check-legality -disable-output %s 2>&1 | FileCheck %s --implicit-check-not="bails out"

declare i32 @lane() "cohort-marker"="lane"
declare ptr @scratch() "cohort-role"="work_group_query"
declare void @refuse() "cohort-role"="refuse"
declare double @tgamma(double) nounwind
declare void @elsewhere()
declare void @on_device() "cohort-role"="external"
declare void @failed_assertion() noreturn nounwind
declare ptr @__cxa_allocate_exception(i64)

define void @legal() #0 {
  call i32 @lane()
  call ptr @scratch()
  call double @tgamma(double 2.0)
  call void @refuse()
  call void @on_device()
  call void @failed_assertion()
  ret void
}

; CHECK: hidden bails out: it calls 'elsewhere', which is neither defined in this file nor SYCL_EXTERNAL
define void @hidden() #0 {
  call void @elsewhere()
  ret void
}

; CHECK: indirect bails out: it makes an indirect call
define void @indirect(ptr %function) #0 {
  call void %function()
  ret void
}

; CHECK: throws bails out: it may throw
define void @throws() #0 {
  call ptr @__cxa_allocate_exception(i64 4)
  ret void
}

; CHECK: variable_array bails out: it has an array whose size is not a constant
define void @variable_array(i64 %size) #0 {
  alloca i32, i64 %size
  ret void
}

; CHECK: irreducible bails out: it jumps into the middle of a loop
define void @irreducible(i1 %a) #0 {
  br i1 %a, label %top, label %middle
top:
  br label %middle
middle:
  br label %top
}

attributes #0 = { "cohort-lanes"="8" }
