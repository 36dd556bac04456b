# A strict ask leaves the other node idle, and waits until its host is free.
duration: 12s
cluster:
  nodes: [{count: 2, memory: 2GiB, vcores: 2}]
queues:
  - {name: a}
events:
  - {at: 0s, submit: {app: first, queue: root.a}}
  - {at: 0s, ask: {app: first, count: 1, memory: 2GiB, vcores: 2, nodes: [node0], relax: false, run: 8s}}
  - {at: 2s, submit: {app: x, queue: root.a}}
  - {at: 2s, ask: {app: x, count: 1, memory: 2GiB, vcores: 2, nodes: [node0], relax: false}}
