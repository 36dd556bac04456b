# The host and its rack are full. The application declines five offers from the other rack, and takes the sixth.
duration: 8s
cluster:
  nodes: [{count: 4, racks: 2, memory: 2GiB, vcores: 2}]
queues:
  - {name: a}
scheduler: {node-delay: 2, rack-delay: 3}
events:
  - {at: 0s, submit: {app: first, queue: root.a}}
  - {at: 0s, ask: {app: first, count: 1, memory: 2GiB, vcores: 2, nodes: [node0], relax: false}}
  - {at: 0s, ask: {app: first, count: 1, memory: 2GiB, vcores: 2, nodes: [node1], relax: false}}
  - {at: 2s, submit: {app: x, queue: root.a}}
  - {at: 2s, ask: {app: x, count: 1, memory: 2GiB, vcores: 2, nodes: [node0]}}
