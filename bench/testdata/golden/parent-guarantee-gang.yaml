# A gang of three is too large for its leaf's guarantee of one, and fits its parent's. The second one comes at 15 s to a
# full cluster, and three victims are killed for it together.
duration: 24s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: paid, capacity: 75, queues: [{name: owner, capacity: 2w}, {name: guest, capacity: 1w}]}
  - {name: free, capacity: 25}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
workloads: [{name: g, queues: [root.paid.guest], tasks: 3, memory: 1GiB, run: [1h], lifetime: 10s, every: 15s, gang: true}]
events:
  - {at: 0s, submit: {app: fill, queue: root.free}}
  - {at: 0s, ask: {app: fill, count: 4, memory: 1GiB}}
