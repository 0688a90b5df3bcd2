; RUN: %host -passes=cohort-cpu-describe-local-memory %s | FileCheck %s

%demands = type { i32, [3 x i64], i64, i8 }
%record = type { ptr, ptr, ptr, ptr, ptr, %demands, i64, i64 }
%"struct.cohort::target::work_group_object" = type { [100 x i8] }
%wrapper = type { %"struct.cohort::target::work_group_object" }

@one = global %wrapper zeroinitializer
@two = global [2 x %wrapper] zeroinitializer
@unused = global %wrapper zeroinitializer

; Each variable counts once, and whole.
; CHECK: @record = {{.*}} i64 8, i64 300 }
@record = global %record { ptr null, ptr @kernel, ptr null, ptr null, ptr null, %demands zeroinitializer, i64 8, i64 0 } #0

; CHECK: memory(inaccessiblemem: read)
; CHECK-NEXT: declare ptr @look_up(
declare ptr @look_up(ptr) "cohort-role"="work_group_memory"

define void @kernel() {
  call ptr @look_up(ptr @one)
  call void @helper()
  ret void
}

define void @helper() {
  call ptr @look_up(ptr @one)
  call ptr @look_up(ptr getelementptr inbounds (i8, ptr @two, i64 100))
  ret void
}

attributes #0 = { "cohort-role"="kernel_record" }
