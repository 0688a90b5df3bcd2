; RUN: %spirv -passes=cohort-spirv-mark-joins %s | FileCheck %s

; Each way gets a zero of its own. The join of a plain `if` gets none, nor does one at which all work-items agree.
; CHECK: [[FIRST:%.*]] = xor i32 1, [[ZERO:%.*]]
; CHECK: %plain = phi i32 [ 3, %right ], [ 4, %inner ]
; CHECK: [[SECOND:%.*]] = xor i32 2,
; CHECK-NOT: [[ZERO]]{{$}}
; CHECK: %far = phi i32 [ [[FIRST]], %left ], [ [[SECOND]], %near ]
; CHECK: %agreed = phi i32 [ 5, %join ], [ 6, %later ]
define spir_kernel void @kernel(ptr %out, i1 %for_all) {
entry:
  %own = load volatile i1, ptr %out
  br i1 %own, label %left, label %right
left:
  br label %join
right:
  %other = load volatile i1, ptr %out
  br i1 %other, label %inner, label %near
inner:
  br label %near
near:
  %plain = phi i32 [ 3, %right ], [ 4, %inner ]
  br label %join
join:
  %far = phi i32 [ 1, %left ], [ 2, %near ]
  br i1 %for_all, label %sooner, label %end
sooner:
  br label %later
later:
  br label %end
end:
  %agreed = phi i32 [ 5, %join ], [ 6, %later ]
  ret void
}
