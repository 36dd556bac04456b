# The one worker goes first, although its application is the older. Then only masters are left, and the youngest goes.
duration: 14s
cluster:
  nodes: [{count: 1, memory: 3GiB, vcores: 3}]
queues:
  - {name: a, capacity: 2w}
  - {name: b, capacity: 1w}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: old, queue: root.b, master: {memory: 1GiB}}}
  - {at: 0s, ask: {app: old, count: 1, memory: 1GiB, vcores: 1}}
  - {at: 2s, submit: {app: young, queue: root.b, master: {memory: 1GiB}}}
  - {at: 4s, submit: {app: x, queue: root.a}}
  - {at: 4s, ask: {app: x, count: 2, memory: 1GiB, vcores: 1}}
