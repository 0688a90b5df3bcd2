; RUN: %host -passes=cohort-cpu-find-spin -disable-output %s 2>&1 | FileCheck %s --implicit-check-not="bails out"

; CHECK: waits bails out: a loop may be waiting for another work-item
define void @waits(ptr %flag, ptr %other) "cohort-lanes"="8" {
entry:
  store atomic i32 1, ptr %other release, align 4
  br label %loop
loop:
  %seen = load atomic i32, ptr %flag acquire, align 4
  %is_clear = icmp eq i32 %seen, 0
  br i1 %is_clear, label %loop, label %end
end:
  ret void
}

; This ends whatever it reads.
define i32 @counts(ptr %flag, i32 %turns) "cohort-lanes"="8" {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %seen = load atomic i32, ptr %flag acquire, align 4
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %turns
  br i1 %again, label %loop, label %end
end:
  ret i32 %seen
}

; A plain read cannot show what another work-item writes meanwhile.
define void @walks_list(ptr %first) "cohort-lanes"="8" {
entry:
  br label %loop
loop:
  %node = phi ptr [%first, %entry], [%next, %loop]
  %next = load ptr, ptr %node
  %is_end = icmp eq ptr %next, null
  br i1 %is_end, label %end, label %loop
end:
  ret void
}

; Nothing before the next barrier frees it, so only another work-group can.
define void @keeps_lock(ptr %lock) "cohort-lanes"="8" {
entry:
  br label %loop
loop:
  %pair = cmpxchg ptr %lock, i32 0, i32 1 acquire monotonic
  %is_taken = extractvalue {i32, i1} %pair, 1
  br i1 %is_taken, label %end, label %loop
end:
  ret void
}

; CHECK: frees_lock bails out
define void @frees_lock(ptr %lock) "cohort-lanes"="8" {
entry:
  br label %loop
loop:
  %pair = cmpxchg ptr %lock, i32 0, i32 1 acquire monotonic
  %is_taken = extractvalue {i32, i1} %pair, 1
  br i1 %is_taken, label %end, label %loop
end:
  store i32 0, ptr %lock
  ret void
}

define void @retries(ptr %sum, i32 %first) "cohort-lanes"="8" {
entry:
  br label %loop
loop:
  %old = phi i32 [%first, %entry], [%seen, %loop]
  %new = add i32 %old, 3
  %pair = cmpxchg ptr %sum, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue {i32, i1} %pair, 0
  %is_done = extractvalue {i32, i1} %pair, 1
  br i1 %is_done, label %end, label %loop
end:
  ret void
}

; CHECK: awaits_turn bails out
define void @awaits_turn(ptr %sum, i32 %first) "cohort-lanes"="8" {
entry:
  br label %loop
loop:
  %old = phi i32 [%first, %entry], [%first, %loop]
  %new = add i32 %old, 3
  %pair = cmpxchg ptr %sum, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue {i32, i1} %pair, 0
  %is_done = extractvalue {i32, i1} %pair, 1
  br i1 %is_done, label %end, label %loop
end:
  ret void
}

define void @probes(ptr %table, i32 %key) "cohort-lanes"="8" {
entry:
  br label %loop
loop:
  %i = phi i32 [%key, %entry], [%next, %loop]
  %place = and i32 %i, 255
  %slot = getelementptr i32, ptr %table, i32 %place
  %pair = cmpxchg ptr %slot, i32 -1, i32 %key monotonic monotonic
  %is_taken = extractvalue {i32, i1} %pair, 1
  %next = add i32 %i, 1
  br i1 %is_taken, label %end, label %loop
end:
  ret void
}

; CHECK: borrows_slot bails out
define void @borrows_slot(ptr %table, i32 %key) "cohort-lanes"="8" {
entry:
  br label %loop
loop:
  %i = phi i32 [%key, %entry], [%next, %loop]
  %place = and i32 %i, 255
  %slot = getelementptr i32, ptr %table, i32 %place
  %pair = cmpxchg ptr %slot, i32 -1, i32 %key monotonic monotonic
  %is_taken = extractvalue {i32, i1} %pair, 1
  %next = add i32 %i, 1
  br i1 %is_taken, label %end, label %loop
end:
  store atomic i32 -1, ptr %slot release, align 4
  ret void
}
