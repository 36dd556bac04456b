# An ask larger than any node stays pending. It holds nothing, kills nothing and blocks nothing, and starts once a
# node that it fits has joined.
duration: 14s
cluster:
  nodes: [{count: 2, memory: 4GiB, vcores: 4}]
queues:
  - {name: a, capacity: 50}
  - {name: b, capacity: 50}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: hog, queue: root.b}}
  - {at: 0s, ask: {app: hog, count: 3, memory: 2GiB, vcores: 2}}
  - {at: 2s, submit: {app: x, queue: root.a}}
  - {at: 2s, ask: {app: x, count: 1, memory: 5GiB, vcores: 1}}
  - {at: 2s, ask: {app: x, count: 1, memory: 1GiB, vcores: 1}}
  - {at: 10s, add: {node: large, memory: 5GiB, vcores: 1}}
