; A test that names a role which has been renamed fails, and does not pass for want of anything to do.
; RUN: not %host -passes=cohort-track-tangles %s 2>&1 | FileCheck %s
; CHECK: 'tracked_lames' is no value of cohort-role

declare i64 @query(ptr) "cohort-role"="tracked_lames"
