# The second load on which the model is checked. It is limited by its grants, where large-cluster is by its plan.
version: 1
description: Short tasks of many users in 24 nested queues, beside a few reservations
cost-model: yarn
warmup: 3s
duration: 15s
expects: [grants]
max-lag: 1s
cluster:
  heartbeat: 1s
  callers: 50
  nodes:
    - {count: 2000, racks: 50, memory: 12GiB, vcores: 12}
queues:
  - {name: booked, capacity: 10, reservable: true, plan: {step: 1s}}
  - &unit {name: a, capacity: 15, queues: [{name: w, capacity: 40}, {name: x, capacity: 30}, {name: y, capacity: 20}, {name: z, capacity: 10}]}
  - {<<: *unit, name: b}
  - {<<: *unit, name: c}
  - {<<: *unit, name: d}
  - {<<: *unit, name: e}
  - {<<: *unit, name: f}
preemption: {}
reservations: {queues: [root.booked], active: 150, users: 15, share: 0.8, memory: 1GiB, duration: 300s}
workloads:
  - name: query
    queues: [root.a.w, root.a.x, root.a.y, root.a.z, root.b.w, root.b.x, root.b.y, root.b.z, root.c.w, root.c.x, root.c.y, root.c.z,
      root.d.w, root.d.x, root.d.y, root.d.z, root.e.w, root.e.x, root.e.y, root.e.z, root.f.w, root.f.x, root.f.y, root.f.z]
    apps: 288
    users: 12
    tasks: 68
    memory: 1GiB
    master: {memory: 1GiB}
    run: 5s
    lifetime: 90s
readers: {queue-summaries: 4, cluster-reports: 4}
