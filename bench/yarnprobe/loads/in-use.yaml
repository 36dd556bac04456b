# The load under which `fit` times the operations of a scheduler in use. No check plays it.
version: 1
description: Two hundred users share eight busy queues, beside 800 reservations
cost-model: yarn
warmup: 3s
duration: 15s
expects: [grants]
max-lag: 1s
cluster:
  heartbeat: 1s
  callers: 50
  nodes:
    - {count: 4000, racks: 100, memory: 12GiB, vcores: 12}
queues:
  - {name: booked, capacity: 20, reservable: true, plan: {step: 1s}}
  - {name: a, capacity: 10}
  - {name: b, capacity: 10}
  - {name: c, capacity: 10}
  - {name: d, capacity: 10}
  - {name: e, capacity: 10}
  - {name: f, capacity: 10}
  - {name: g, capacity: 10}
  - {name: h, capacity: 10}
preemption: {}
reservations: {queues: [root.booked], active: 800, users: 25, share: 0.7, memory: 1GiB, duration: 800s}
workloads:
  - name: job
    queues: [root.a, root.b, root.c, root.d, root.e, root.f, root.g, root.h]
    apps: 336
    users: 25
    tasks: 110
    memory: 1GiB
    master: {memory: 1GiB}
    run: 15s
    lifetime: 80s
readers: {queue-summaries: 5, cluster-reports: 5}
