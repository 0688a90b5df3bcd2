; RUN: %nvptx -passes=cohort-add-disjoint-twins %s | FileCheck %s
; RUN: sed 's/; atomic: //; s/ld.acquire/ld.relaxed/' %s | %nvptx -passes=cohort-add-disjoint-twins | FileCheck %s

; Each of these lines hides a write, writes through the pointer, or may see another kernel's write.
; RUN: sed 's/; loaded: //' %s | %nvptx -passes=cohort-add-disjoint-twins | FileCheck %s --check-prefix=NONE
; RUN: sed 's/; call: //' %s | %nvptx -passes=cohort-add-disjoint-twins | FileCheck %s --check-prefix=NONE
; RUN: sed 's/; either: //' %s | %nvptx -passes=cohort-add-disjoint-twins | FileCheck %s --check-prefix=NONE
; RUN: sed 's/; fence: //' %s | %nvptx -passes=cohort-add-disjoint-twins | FileCheck %s --check-prefix=NONE
; RUN: sed 's/; volatile: //' %s | %nvptx -passes=cohort-add-disjoint-twins | FileCheck %s --check-prefix=NONE
; RUN: sed 's/; atomic: //' %s | %nvptx -passes=cohort-add-disjoint-twins | FileCheck %s --check-prefix=NONE
; NONE-NOT: _disjoint(

declare void @unknown()

; No choice of rounding is left, so both copies give the same bits.
; CHECK-LABEL: @kernel(
; CHECK: %x = load float, ptr %from, align 4{{$}}
; CHECK: [[NEGATIVE:%.*]] = fneg {{.*}}float %x
; CHECK: call float @llvm.fma.f32(float [[NEGATIVE]], float %x, float 1.0
define ptx_kernel void @kernel(ptr byval([8 x i8]) %launch, ptr readonly byval([16 x i8]) %captures) {
  %to = load ptr, ptr %captures
  %second = getelementptr i8, ptr %captures, i64 8
  %from = load ptr, ptr %second
  store float 0.0, ptr %to
  ; loaded: %far = load ptr, ptr %to
  ; loaded: store float 0.0, ptr %far
  ; call: call void @unknown()
  ; either: %is_first = icmp ult ptr %to, %from
  ; either: %one = select i1 %is_first, ptr %to, ptr %from
  ; either: store float 0.0, ptr %one
  ; fence: call void asm sideeffect "fence.acq_rel.gpu;", "~{memory}"()
  ; volatile: load volatile i32, ptr %to
  ; atomic: call i32 asm sideeffect "ld.acquire.gpu.b32 $0, [$1];", "=r,l,~{memory}"(ptr %to) "cohort-assembly"="atomic"
  call void asm sideeffect "bar.sync 0;", "~{memory}"() "cohort-assembly"="group_barrier"
  %x = load float, ptr %from
  %square = fmul contract float %x, %x
  %rest = fsub contract reassoc float 1.0, %square
  store float %rest, ptr %to
  ret void
}

; Nothing holds this load back.
define ptx_kernel void @reads_first(ptr byval([8 x i8]) %launch, ptr readonly byval([16 x i8]) %captures) {
  %to = load ptr, ptr %captures
  %second = getelementptr i8, ptr %captures, i64 8
  %from = load ptr, ptr %second
  %x = load float, ptr %from
  store float %x, ptr %to
  ret void
}

; CHECK-LABEL: @kernel_disjoint(
; CHECK: store float 0.0{{.*}}, !noalias [[SCOPE:![0-9]+]]
; CHECK: %x = load float, ptr %from, align 4, !invariant.load {{.*}}, !alias.scope [[SCOPE]]
; CHECK-NOT: @reads_first_disjoint
; CHECK: "cohort-read-pointers"="8 " "cohort-written-pointers"="0 "
