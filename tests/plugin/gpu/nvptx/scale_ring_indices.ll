; RUN: %nvptx -passes=cohort-nvptx-scale-ring-indices %s | FileCheck %s

@ring = addrspace(3) global [1024 x float] undef

declare i1 @use(ptr addrspace(3), ptr addrspace(3), ptr addrspace(3), ptr)

; CHECK: %[[BYTES:.*]] = shl i32 %index, 2
; CHECK: %[[MASKED:.*]] = and i32 %[[BYTES]], 4092
; CHECK: %[[WIDE:.*]] = zext i32 %[[MASKED]] to i64
; CHECK: getelementptr i8, ptr addrspace(3) @ring, i64 %[[WIDE]]
; CHECK: %would_lose_bits = getelementptr float
; CHECK: %does_not_step = getelementptr float
; CHECK: %not_local = getelementptr float
define void @wraps(i32 %first, ptr %values) {
entry:
  br label %loop
loop:
  %index = phi i32 [ %first, %entry ], [ %next, %loop ]
  %a = and i32 %index, 1023
  %wide = zext i32 %a to i64
  %element = getelementptr float, ptr addrspace(3) @ring, i64 %wide
  %b = and i32 %index, 1073741824
  %would_lose_bits = getelementptr float, ptr addrspace(3) @ring, i32 %b
  %c = and i32 %first, 1023
  %does_not_step = getelementptr float, ptr addrspace(3) @ring, i32 %c
  %d = and i32 %index, 1023
  %not_local = getelementptr float, ptr %values, i32 %d
  %next = add i32 %index, -3
  %again = call i1 @use(ptr addrspace(3) %element, ptr addrspace(3) %would_lose_bits,
                        ptr addrspace(3) %does_not_step, ptr %not_local)
  br i1 %again, label %loop, label %done
done:
  ret void
}
