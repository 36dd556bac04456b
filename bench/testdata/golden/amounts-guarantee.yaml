# b has borrowed the whole cluster. a asks for all of it, and gets its guarantee and no more: two marks, two kills
# after kill-after, two grants.
duration: 12s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: a, capacity: 50}
  - {name: b, capacity: 50}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: hog, queue: root.b}}
  - {at: 0s, ask: {app: hog, count: 4, memory: 1GiB, vcores: 1}}
  - {at: 2s, submit: {app: x, queue: root.a}}
  - {at: 2s, ask: {app: x, count: 4, memory: 1GiB, vcores: 1}}
