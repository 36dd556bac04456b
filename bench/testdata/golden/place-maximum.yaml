# A maximum is a share of the parent's and rounds down: a may have 50% of 70% of 8GiB, so two containers. Its parent
# may have five, which leaves b three.
duration: 3s
cluster:
  nodes: [{count: 1, memory: 8GiB, vcores: 8}]
queues:
  - {name: p, capacity: 50, max: 70, queues: [{name: a, max: 50}, {name: b}]}
  - {name: idle, capacity: 50}
events:
  - {at: 0s, submit: {app: x, queue: root.p.a}}
  - {at: 0s, ask: {app: x, count: 8, memory: 1GiB, vcores: 1}}
  - {at: 1s, submit: {app: y, queue: root.p.b}}
  - {at: 1s, ask: {app: y, count: 8, memory: 1GiB, vcores: 1}}
