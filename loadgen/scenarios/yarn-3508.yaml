version: 1
description: Preemption is applied while the scheduler lock is busy, with operations of a 2015 weight (YARN-3508)
seed: 1
warmup: 1s
duration: 1500ms
expects: [grants, preemptions]
# The incident is about the dispatcher. What the cure does to the other queues is reported beside it.
measure: p99-lag-sec
max-lag: 1s
cost-model:
  description: The measured yarn model, times the factor that was fitted in yarn-4198
  source: fitted
  base: yarn
  scale: 18
  costs: {dispatch: 0, accept: 0} # the factor is the scheduler's, and says nothing of the dispatcher's own work
cluster:
  heartbeat: 100ms
  poll: 100ms
  nodes:
    - {count: 72, racks: 9, memory: 16GiB, vcores: 8}
queues:
  - {name: prod, capacity: 70}
  - {name: batch, capacity: 30}
preemption: {interval: 100ms, kill-after: 100ms, per-round: 0.1, dead-zone: 0.1, damping: 0.5}
workloads:
  # Batch jobs want more than the whole cluster, and ask again for whatever is killed.
  - {name: batch, queues: [root.batch], apps: 18, users: 2, tasks: 40, memory: 2GiB, vcores: 1, master: {memory: 1GiB, vcores: 1}, run: 30s, lifetime: 5m}
  # Each wave asks for a third of the cluster. It ends, and batch jobs take the room again.
  - {name: wave, queues: [root.prod], apps: 9, tasks: 11, memory: 4GiB, vcores: 2, run: 5s, lifetime: 750ms, every: 1s}
readers: {queue-summaries: 3, cluster-reports: 3}
