version: 1
description: Dashboards ask for queue and cluster reports twenty thousand times a second
seed: 1
warmup: 2s
duration: 2s
expects: [grants, reads]
cluster:
  heartbeat: 250ms
  poll: 100ms
  nodes:
    - {count: 2700, racks: 68, memory: 16GiB, vcores: 8}
queues:
  - name: prod
    capacity: 50
    queues:
      - {name: etl, capacity: 60}
      - {name: serving, capacity: 40}
  - name: dev
    capacity: 50
    queues:
      - {name: adhoc, capacity: 1w, ordering: fair}
      - {name: training, capacity: 1w}
preemption: {interval: 100ms, kill-after: 500ms, per-round: 0.1, dead-zone: 0.1, damping: 0.2}
workloads:
  - name: batch
    apps: 1000
    users: 20
    tasks: 18
    memory: 2GiB
    vcores: 1
    master: {memory: 1GiB, vcores: 1}
    run: 3s
    lifetime: 20s
readers: {queue-reports: 16000, cluster-reports: 4000}
