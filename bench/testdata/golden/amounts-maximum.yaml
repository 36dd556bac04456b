# Half of the cluster is free, but p is at its maximum. a can get its guarantee only from its sibling, which loses one
# container.
duration: 12s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: p, capacity: 50, max: 50, queues: [{name: a}, {name: b}]}
  - {name: idle, capacity: 50}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: hog, queue: root.p.b}}
  - {at: 0s, ask: {app: hog, count: 2, memory: 1GiB, vcores: 1}}
  - {at: 2s, submit: {app: x, queue: root.p.a}}
  - {at: 2s, ask: {app: x, count: 2, memory: 1GiB, vcores: 1}}
