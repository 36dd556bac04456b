# The container that preemption has marked is killed by a resize first. It is counted once, and b, now at its
# guarantee, loses one more only to serve a.
duration: 15s
cluster:
  nodes: [{count: 1, memory: 3GiB, vcores: 3}]
queues:
  - {name: a, capacity: 1w}
  - {name: b, capacity: 1w}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: hog, queue: root.b}}
  - {at: 0s, ask: {app: hog, count: 3, memory: 1GiB, vcores: 1}}
  - {at: 2s, submit: {app: x, queue: root.a}}
  - {at: 2s, ask: {app: x, count: 1, memory: 1GiB, vcores: 1}}
  - {at: 3.5s, resize: {node: node0, memory: 2GiB, vcores: 2}}
