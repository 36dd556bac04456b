# The youngest application loses first: its least important container (2, priority 9), then its others, newest first.
# Then comes the older application. No master is taken while workers remain.
duration: 14s
cluster:
  nodes: [{count: 1, memory: 8GiB, vcores: 8}]
queues:
  - {name: a, capacity: 50}
  - {name: b, capacity: 50}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: old, queue: root.b, master: {memory: 1GiB}}}
  - {at: 0s, ask: {app: old, count: 3, memory: 1GiB, vcores: 1}}
  - {at: 2s, submit: {app: young, queue: root.b, master: {memory: 1GiB}}}
  - {at: 2s, ask: {app: young, count: 1, memory: 1GiB, vcores: 1, priority: 9}}
  - {at: 4s, ask: {app: young, count: 2, memory: 1GiB, vcores: 1}}
  - {at: 6s, submit: {app: x, queue: root.a}}
  - {at: 6s, ask: {app: x, count: 4, memory: 1GiB, vcores: 1}}
