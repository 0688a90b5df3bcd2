; RUN: split-file %s %t
; RUN: %host -passes=cohort-embed-images -cohort-gpu-architectures=sm_90 %t/host.ll \
; RUN:   -cohort-source=app.cpp -cohort-gpu-image=%t/first -cohort-source=other.cpp -cohort-gpu-image=%t/absent \
; RUN:   -cohort-gpu-architectures=pvc -cohort-source=app.cpp -cohort-gpu-image=%t/second | FileCheck %s
; RUN: not %host -passes=cohort-embed-images -cohort-source=app.cpp -cohort-gpu-image=%t/absent %t/host.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ABSENT
; RUN: not %host -passes=cohort-embed-images -cohort-source=app.cpp -cohort-gpu-image=%t/host.ll %t/host.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=UNLISTED
; ABSENT: cannot read {{.*}}absent
; UNLISTED: host.ll.manifest does not name the image's one target

; The record leads to a node for each image, and then to the one that the headers gave it.
; CHECK: @record = global %record { ptr null, ptr null, ptr null, ptr [[SECOND:@cohort.code.[0-9]+]],
; CHECK: [[BYTES:@cohort.data]] = private constant [4 x i8] c"one\0A", section ".nv_fatbin", align 8
; CHECK: [[FORMAT:@.*]] = private constant [12 x i8] c"cuda-fatbin\00"
; CHECK-NEXT: c"sm_90\00"
; CHECK: @cohort.list{{.*}} { ptr @cohort.text{{.*}}, ptr @cohort.text{{.*}}, ptr @cohort.text{{.*}}, i64 {{[0-9]+}}, i64 8 }
; CHECK: @cohort.image = internal constant {{.*}} { ptr [[FORMAT]], ptr [[BYTES]], i64 4, ptr @cohort.text{{.*}}, ptr @cohort.list{{.*}}, ptr @cohort.list
; CHECK-DAG: @cohort.moves = {{.*}} { i64 8, i64 0, i64 4 }, {{.*}} { i64 0, i64 4, i64 0 } }
; CHECK-DAG: @cohort.pointers = {{.*}} { i32 8, i32 2 }, {{.*}} { i32 0, i32 1 }, {{.*}} zeroinitializer }
; CHECK-DAG: @cohort.values = {{.*}} { i32 0, i32 1, i32 16, i32 4 }, {{.*}} { i32 1, i32 1, i32 0, i32 8 }, {{.*}} zeroinitializer }
; CHECK-DAG: [[SYMBOL:@.*]] = private constant [7 x i8] c"sycl_k\00"
; CHECK: @cohort.code = private global {{.*}} { ptr @own_code, ptr @cohort.image, ptr [[SYMBOL]], ptr @cohort.moves, ptr null, ptr null, i64 32, ptr @cohort.pointers, ptr @cohort.values }
; CHECK: c"spirv\00"
; CHECK-NEXT: c"pvc\00"
; CHECK: [[IMAGE:@cohort.image.[0-9]+]] = internal constant {{.*}}, ptr null, ptr null, i8 1
; CHECK: [[SECOND]] = private global {{.*}} { ptr @cohort.code, ptr [[IMAGE]], ptr @{{.*}}, ptr null, ptr null, ptr null, i64 0, ptr null, ptr null }
; CHECK: @exported.sycl_external_gpu_code.{{.*}} = weak alias {{.*}} @cohort.image
; CHECK: call void @__cohort_register_image(ptr @cohort.image)
; CHECK: call void @__cohort_register_image(ptr [[IMAGE]])

;--- first
one
;--- first.manifest
target nvptx64
format cuda-fatbin
section .nv_fatbin
defines exported
needs imported
slot its_slot:variable
sub-group-size sycl_k:32
reads sycl_k:0
writes sycl_k:8
value sycl_k:282574488338440
value sycl_k:1099511631876
;--- first.sm_90.source
// text
;--- second
two
;--- second.manifest
target spirv64
format spirv
section .spirv
unbounded stack
reads sycl_s:0
no-twin sycl_s
not-specialised sycl_s
;--- host.ll
source_filename = "app.cpp"
%record = type { ptr, ptr, ptr, ptr, ptr, { i32, [3 x i64], i64, i8 }, i64 }
@record = global %record { ptr null, ptr null, ptr null, ptr @own_code, ptr null, { i32, [3 x i64], i64, i8 } zeroinitializer, i64 12 }
@own_code = global [5 x ptr] zeroinitializer
@variable = global i32 0
@for_first = private constant [39 x i8] c"cohort.code nvptx64 sycl_k 8 0 4 0 4 0\00"
@for_second = private constant [27 x i8] c"cohort.code spirv64 sycl_s\00"
@llvm.global.annotations = appending global [2 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @record, ptr @for_first, ptr null, i32 0, ptr null },
  { ptr, ptr, ptr, i32, ptr } { ptr @record, ptr @for_second, ptr null, i32 0, ptr null }]
