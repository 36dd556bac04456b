# Three containers cannot be split evenly, and both queues always want more. One kill leaves b above its guarantee,
# but a second would put it below, so ten minutes pass with no other.
duration: 600s
cluster:
  nodes: [{count: 3, memory: 2GiB, vcores: 2}]
queues:
  - {name: a, capacity: 50}
  - {name: b, capacity: 50}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: hog, queue: root.b}}
  - {at: 0s, ask: {app: hog, count: 5, memory: 2GiB, vcores: 2}}
  - {at: 2s, submit: {app: x, queue: root.a}}
  - {at: 2s, ask: {app: x, count: 5, memory: 2GiB, vcores: 2}}
