# Damping of 0.5 takes half of what excess is left: two containers, then one, then the last.
duration: 25s
cluster:
  nodes: [{count: 1, memory: 8GiB, vcores: 8}]
queues:
  - {name: a, capacity: 50}
  - {name: b, capacity: 50}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 0.5}
events:
  - {at: 0s, submit: {app: hog, queue: root.b}}
  - {at: 0s, ask: {app: hog, count: 8, memory: 1GiB, vcores: 1}}
  - {at: 2s, submit: {app: x, queue: root.a}}
  - {at: 2s, ask: {app: x, count: 4, memory: 1GiB, vcores: 1}}
