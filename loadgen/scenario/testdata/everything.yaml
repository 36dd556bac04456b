version: 1
description: >
  Every key,
  once
seed: 7
warmup: 4s
duration: 2m
expects: [grants, churn]
workers: 4
measure: p99-call-sec
costs: {kill: 50us, scan: 0s}
cluster:
  callers: 3
  heartbeat: 2s
  poll: 500ms
  nodes:
    - {count: 3, racks: 2, memory: 8GiB, vcores: 8}
    - {count: 1, memory: 1.5GiB}
scheduler: {calculator: memory, grants-per-heartbeat: 5, off-switch-per-heartbeat: 2, node-delay: 3, rack-delay: 4}
queues:
  - name: web
    capacity: 25
    max: 50
    preemptable: false
    ordering: fair
    queues:
      - {name: front, capacity: 3w, min-user-percent: 20, user-limit-factor: 2, master-percent: 10}
      - {name: back, capacity: 1w, preemptable: true, ordering: fifo}
  - {name: booked, capacity: 75, reservable: true, plan: {step: 2s, instant-percent: 50, average-percent: 25, window: 1h}}
  - name: old
    capacity: 0
    state: stopped
    queues: [{name: jobs, capacity: 0}]
preemption: {interval: 1s, kill-after: 4s, per-round: 0.3, dead-zone: 0, damping: 1, observe-only: true}
workloads:
  - {name: w, queues: [root.web], apps: 6, users: 2, tasks: 10, memory: 2GiB, vcores: 2, master: {memory: 1GiB},
     priority: 3, run: 8s, lifetime: 6s, every: 10s, local: 0.5, strict: 0.25}
reservations: {active: 8, users: 4, share: 0.75, memory: 1GiB, vcores: 1, duration: 20s}
readers: {queue-reports: 10, cluster-reports: 2}
churn: {removals: 1, resizes: 3, downtime: 6s}
burst: {apps: 5, asks-per-node: 2, memory: 512MiB}
events:
  - {at: 20s, finish: {app: a}}
  - at: 0s
    reserve: {id: r, queue: root.booked, user: ann, arrival: 2s, deadline: 60s, order: order-no-gap,
              stages: [{count: 4, gang: 2, memory: 1GiB, duration: 10s}]}
  - {at: 0s, submit: {app: a, queue: root.booked, user: ann, master: {memory: 1GiB, vcores: 2}, reservation: r}}
  - {at: 2s, ask: {app: a, count: 3, memory: 1GiB, priority: 9, run: 4s, nodes: [node2, spare], relax: false}}
  - {at: 4s, withdraw: {app: a}}
  - {at: 4s, release: {app: a, count: 2}}
  - {at: 6s, update: {id: r, deadline: 80s, stages: [{memory: 1GiB, duration: 2s}]}}
  - {at: 8s, delete: {id: r}}
  - {at: 10s, resize: {node: node1, memory: 4GiB, grace: 2s}}
  - {at: 12s, remove: {node: node1}}
  - {at: 14s, add: {node: node1}}
  - {at: 16s, add: {node: spare, memory: 2GiB, vcores: 2, rack: annex}}
