# A parent is served only up to its guarantee. paid and free are guaranteed 8 each, and idle leaves 24 unused. guest gets
# paid's 8, and free keeps all that it borrowed besides. Hadoop 3.5.0 would even them out, to 20 each.
duration: 15s
cluster:
  nodes: [{count: 10, memory: 4GiB, vcores: 4}]
queues:
  - {name: paid, capacity: 20, queues: [{name: owner, capacity: 50}, {name: guest, capacity: 50}]}
  - {name: free, capacity: 20}
  - {name: idle, capacity: 60}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: filler, queue: root.free}}
  - {at: 0s, ask: {app: filler, count: 40, memory: 1GiB}}
  - {at: 5s, submit: {app: late, queue: root.paid.guest}}
  - {at: 5s, ask: {app: late, count: 30, memory: 1GiB}}
