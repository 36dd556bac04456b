# The ask is withdrawn just before the kill is due, and there is no kill. When the need returns, the wait starts
# afresh.
duration: 14s
cluster:
  nodes: [{count: 1, memory: 2GiB, vcores: 2}]
queues:
  - {name: a, capacity: 50}
  - {name: b, capacity: 50}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: hog, queue: root.b}}
  - {at: 0s, ask: {app: hog, count: 2, memory: 1GiB, vcores: 1}}
  - {at: 2s, submit: {app: x, queue: root.a}}
  - {at: 2s, ask: {app: x, count: 1, memory: 1GiB, vcores: 1}}
  - {at: 4.999s, withdraw: {app: x}}
  - {at: 7s, ask: {app: x, count: 1, memory: 1GiB, vcores: 1}}
