version: 1
source: measured
description: Mean holds in a lock profile of 10 s, measured at one size; they may not carry to others
# A hold includes what its function calls, and leaves out the work that it does outside the lock.
costs:
  # 9,800 holds by "example.com/app/core.(*App).allocate"
  grant: {cpu: 877.551us, under: application}
  # 421 holds by "example.com/app/web.(*Server).report, example.com/app/admin.report"
  queue-report: {cpu: 501.187us}
