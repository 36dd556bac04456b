# The two youngest containers are on different nodes, and killing them would free nothing that fits. Both victims are
# on one node, which is held for the request so that hog cannot take it back.
duration: 12s
cluster:
  nodes: [{count: 2, memory: 2GiB, vcores: 2}]
queues:
  - {name: a, capacity: 50}
  - {name: b, capacity: 50}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: hog, queue: root.b}}
  - {at: 0s, ask: {app: hog, count: 1, memory: 1GiB, vcores: 1, nodes: [node0], relax: false}}
  - {at: 0s, ask: {app: hog, count: 1, memory: 1GiB, vcores: 1, nodes: [node1], relax: false}}
  - {at: 2s, ask: {app: hog, count: 1, memory: 1GiB, vcores: 1, nodes: [node0], relax: false}}
  - {at: 2s, ask: {app: hog, count: 1, memory: 1GiB, vcores: 1, nodes: [node1], relax: false}}
  - {at: 4s, ask: {app: hog, count: 2, memory: 1GiB, vcores: 1}}
  - {at: 4s, submit: {app: x, queue: root.a}}
  - {at: 4s, ask: {app: x, count: 1, memory: 2GiB, vcores: 2}}
