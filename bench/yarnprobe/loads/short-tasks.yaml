# The second load on which the model is checked. It is limited by its grants, where large-cluster is by its plan.
version: 1
description: Short tasks in twelve nested queues, with no reservations
cost-model: yarn
warmup: 3s
duration: 15s
expects: [grants]
max-lag: 1s
cluster:
  heartbeat: 1s
  callers: 50
  nodes:
    - {count: 2000, racks: 50, memory: 8GiB, vcores: 8}
queues:
  - &unit {name: sales, capacity: 25, queues: [{name: etl, capacity: 50}, {name: adhoc, capacity: 30}, {name: reports, capacity: 20}]}
  - {<<: *unit, name: search}
  - {<<: *unit, name: ads}
  - {<<: *unit, name: research}
preemption: {}
workloads:
  - {name: query, apps: 120, users: 5, tasks: 125, memory: 1GiB, master: {memory: 1GiB}, run: 3s, lifetime: 60s}
readers: {queue-summaries: 4, cluster-reports: 4}
