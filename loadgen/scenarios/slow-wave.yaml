# The cluster and the jobs are those of large-cluster at 2,700 nodes, and that file gives their sources. Here all the
# production work comes in one wave every two minutes, so most seconds are quiet and a few are very busy.
version: 1
description: One wave of production work takes 30% of the cluster back every two minutes
seed: 1
strategies: [global, preempt-goroutine, rwlock, lockfree]
cost-model: yarn
warmup: 3500ms
# Production work arrives at time zero, and its victims have 15 s. The window is placed to hold a round that kills them.
lead-in: 17900ms
duration: 1900ms
expects: [grants, reservations, preemptions]
max-lag: 1s
workers: 1
cluster:
  heartbeat: 1s
  poll: 1s
  callers: 50
  nodes:
    - {count: 2700, racks: 68, memory: 10GiB, vcores: 10}
queues:
  - {name: booked, capacity: 40, reservable: true, plan: {step: 1s}}
  - {name: prod, capacity: 30}
  - {name: jobs, capacity: 20}
  - {name: batch, capacity: 10}
preemption: {}
reservations: {queues: [root.booked], active: 1000, users: 50, share: 0.8, memory: 1GiB, duration: 1000s}
workloads:
  - {name: job, queues: [root.jobs], apps: 100, users: 20, tasks: 50, memory: 1GiB, master: {memory: 1GiB}, run: 10s, lifetime: 100s}
  # Long batch tasks borrow whatever is free, and ask again for what is killed.
  - {name: batch, queues: [root.batch], apps: 50, users: 10, tasks: 400, memory: 1GiB, master: {memory: 1GiB}, run: 1h}
  # Production work asks for nearly all of its guarantee at once.
  - {name: prod, queues: [root.prod], apps: 20, users: 4, tasks: 400, memory: 1GiB, run: 10m, lifetime: 1m, every: 2m}
readers: {queue-summaries: 5, cluster-reports: 5}
