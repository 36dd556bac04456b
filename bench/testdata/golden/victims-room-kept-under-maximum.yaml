# What is freed under a parent's maximum is kept for j1, so j0 cannot take it back on the other node. One preemption starts j1.
duration: 600s
cluster:
  nodes: [{count: 2, memory: 6GiB, vcores: 6}]
queues:
  - {name: p, capacity: 1w, max: 80, queues: [{name: a, capacity: 3w}, {name: b, capacity: 1w}]}
  - {name: c, capacity: 1w}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: j0, queue: root.p.b}}
  - {at: 0s, ask: {app: j0, count: 3, memory: 3GiB, vcores: 3}}
  - {at: 3s, submit: {app: j1, queue: root.p.a}}
  - {at: 3s, ask: {app: j1, count: 4, memory: 1GiB, vcores: 4}}
