# The victim is on the host that the request names, although younger containers run elsewhere.
duration: 12s
cluster:
  nodes: [{count: 4, racks: 2, memory: 2GiB, vcores: 2}]
queues:
  - {name: a, capacity: 50}
  - {name: b, capacity: 50}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: hog, queue: root.b}}
  - {at: 0s, ask: {app: hog, count: 4, memory: 2GiB, vcores: 2}}
  - {at: 2s, submit: {app: x, queue: root.a}}
  - {at: 2s, ask: {app: x, count: 1, memory: 2GiB, vcores: 2, nodes: [node1]}}
