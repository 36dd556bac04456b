version: 1
description: A small load in which every operation happens often, and more often as it grows
seed: 1
warmup: 250ms
duration: 500ms
max-lag: 50ms
cluster:
  heartbeat: 100ms
  poll: 50ms
  callers: 2
  nodes:
    - {count: 24, racks: 2, memory: 8GiB, vcores: 8}
queues:
  - {name: booked, capacity: 20, reservable: true, plan: {step: 50ms}}
  - {name: prod, capacity: 50}
  - {name: batch, capacity: 20}
  - {name: gangs, capacity: 10, max: 10}
preemption: {interval: 50ms, kill-after: 100ms, per-round: 0.1, dead-zone: 0.1, damping: 0.5}
reservations: {queues: [root.booked], active: 10, users: 5, share: 0.8, memory: 1GiB, duration: 500ms}
workloads:
  - {name: batch, queues: [root.batch], apps: 8, tasks: 24, memory: 1GiB, run: 1s, lifetime: 5s}
  - {name: wave, queues: [root.prod], apps: 4, tasks: 16, memory: 1GiB, run: 5s, lifetime: 200ms, every: 250ms}
  # These cannot all start, so they time out, withdraw their asks and release what they have.
  - {name: gang, queues: [root.gangs], apps: 12, tasks: 3, memory: 1GiB, run: 300ms, gang: {timeout: 100ms, attempts: 2}}
churn: {removals: 10, resizes: 10, downtime: 100ms}
readers: {queue-summaries: 20, cluster-reports: 20}
