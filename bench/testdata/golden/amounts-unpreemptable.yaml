# safe.b inherits preemptable: false and keeps its excess. a is owed four containers, and gets only the one that c has
# above its guarantee.
duration: 12s
cluster:
  nodes: [{count: 1, memory: 8GiB, vcores: 8}]
queues:
  - {name: a, capacity: 50}
  - {name: safe, capacity: 25, preemptable: false, queues: [{name: b}]}
  - {name: c, capacity: 25}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: open, queue: root.c}}
  - {at: 0s, ask: {app: open, count: 3, memory: 1GiB, vcores: 1}}
  - {at: 0s, submit: {app: safe, queue: root.safe.b}}
  - {at: 0s, ask: {app: safe, count: 5, memory: 1GiB, vcores: 1}}
  - {at: 2s, submit: {app: x, queue: root.a}}
  - {at: 2s, ask: {app: x, count: 4, memory: 1GiB, vcores: 1}}
