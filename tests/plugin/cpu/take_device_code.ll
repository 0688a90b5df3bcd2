; RUN: split-file %s %t
; RUN: %python %t/embed.py %t/device.ll %t/host.ll | %host -passes=cohort-cpu-take-device-code \
; RUN:   -pass-remarks-missed=cohort 2>%t/said | FileCheck %s
; RUN: FileCheck %s --check-prefix=SAID <%t/said
; SAID: runs without __SYCL_DEVICE_ONLY__, since with that macro it has code that only a GPU can run

; CHECK: @record = global {{.*}} { ptr null, ptr @[[ADAPTOR:run[.0-9]+]], {{.*}} i32 16,
; CHECK: @with_ptx = global {{.*}} { ptr null, ptr @run_ptx,
; CHECK-NOT: @__cohort_cpu_pass

; CHECK: define i32 @external(i32 %x)
; CHECK: call i32 @__cohort_is_in_kernel()
; CHECK: call i32 @[[COPY:external.[0-9]+]](i32 %x)

; CHECK: define internal void @[[CODE:run]](ptr
; CHECK-NEXT: call i32 @[[COPY]](i32 1)
; CHECK-NEXT: store i32 {{.*}}, ptr @state
; CHECK: define internal i32 @[[COPY]](
; CHECK-NEXT: ret i32 %x

; CHECK: define internal void @[[ADAPTOR]](ptr
; CHECK: [[OBJECT:%.+]] = alloca [4 x i8]
; CHECK: call void @llvm.memcpy{{.*}}, i64 4,
; CHECK: call void @[[CODE]](ptr [[OBJECT]])

;--- embed.py
import sys
text = "cohort.module " + open(sys.argv[1]).read() + "\0"
escaped = "".join(f"\\{ord(letter):02X}" for letter in text)
print(open(sys.argv[2]).read(), f'@module = private constant [{len(text)} x i8] c"{escaped}"')

;--- host.ll
%record = type { ptr, ptr, ptr, ptr, ptr, { i32, [3 x i64], i64, i8 }, i64 }
@record = global %record { ptr null, ptr @run, ptr null, ptr null, ptr null, { i32, [3 x i64], i64, i8 } zeroinitializer, i64 12 }
@with_ptx = global %record { ptr null, ptr @run_ptx, ptr null, ptr null, ptr null, { i32, [3 x i64], i64, i8 } zeroinitializer, i64 1 }
@state = internal global i32 0
@__cohort_cpu_pass = global i8 0
@moved = private constant [30 x i8] c"cohort.code cpu k 8 0 4 0 4 0\00"
@unmoved = private constant [18 x i8] c"cohort.code cpu p\00"
@llvm.global.annotations = appending global [3 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @record, ptr @moved, ptr null, i32 0, ptr null },
  { ptr, ptr, ptr, i32, ptr } { ptr @with_ptx, ptr @unmoved, ptr null, i32 0, ptr null },
  { ptr, ptr, ptr, i32, ptr } { ptr @__cohort_cpu_pass, ptr @module, ptr null, i32 0, ptr null }]

define internal void @run(ptr %entry) { ret void }
define internal void @run_ptx(ptr %entry) { ret void }
define i32 @external(i32 %x) { ret i32 0 }

;--- device.ll
%record = type { ptr, ptr, ptr, ptr, ptr, { i32, [3 x i64], i64, i8 }, i64 }
@record = global %record { ptr null, ptr @run, ptr null, ptr null, ptr null, { i32, [3 x i64], i64, i8 } { i32 16, [3 x i64] zeroinitializer, i64 0, i8 0 }, i64 4 }
@with_ptx = global %record { ptr null, ptr @run_ptx, ptr null, ptr null, ptr null, { i32, [3 x i64], i64, i8 } zeroinitializer, i64 1 }
@state = internal global i32 0
@k = private constant [16 x i8] c"cohort.kernel k\00"
@p = private constant [16 x i8] c"cohort.kernel p\00"
@is_external = private constant [16 x i8] c"cohort.external\00"
@llvm.global.annotations = appending global [3 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @record, ptr @k, ptr null, i32 0, ptr null },
  { ptr, ptr, ptr, i32, ptr } { ptr @with_ptx, ptr @p, ptr null, i32 0, ptr null },
  { ptr, ptr, ptr, i32, ptr } { ptr @external, ptr @is_external, ptr null, i32 0, ptr null }]

define internal void @run(ptr %entry) {
  %value = call i32 @external(i32 1)
  store i32 %value, ptr @state
  ret void
}
define internal void @run_ptx(ptr %entry) {
  call void asm sideeffect "membar.gl;", ""()
  ret void
}
define i32 @external(i32 %x) { ret i32 %x }
