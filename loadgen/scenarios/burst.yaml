version: 1
description: Two applications ask for the whole of an empty cluster at once (closed loop)
seed: 1
duration: 30s # a bound: the run ends when every container has been collected
expects: [grants]
cluster:
  heartbeat: 1s
  nodes:
    - {count: 5000, racks: 125, memory: 2GiB, vcores: 2}
queues:
  - {name: a, capacity: 50}
  - {name: b, capacity: 50}
burst: {apps: 2, asks-per-node: 2, memory: 1GiB, vcores: 1}
