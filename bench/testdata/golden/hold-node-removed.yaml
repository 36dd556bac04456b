# The hold ends with its node, and the ask holds the other one.
duration: 8s
cluster:
  nodes: [{count: 2, memory: 3GiB, vcores: 3}]
queues:
  - {name: a}
events:
  - {at: 0s, submit: {app: first, queue: root.a}}
  - {at: 0s, ask: {app: first, count: 1, memory: 2GiB, vcores: 2, nodes: [node0], relax: false}}
  - {at: 0s, ask: {app: first, count: 1, memory: 2GiB, vcores: 2, nodes: [node1], relax: false}}
  - {at: 2s, submit: {app: large, queue: root.a}}
  - {at: 2s, ask: {app: large, count: 1, memory: 3GiB, vcores: 3}}
  - {at: 4s, remove: {node: node0}}
