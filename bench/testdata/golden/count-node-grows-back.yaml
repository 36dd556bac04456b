# The node grows back within its grace period, so the mark is withdrawn and nothing is counted.
duration: 10s
cluster:
  nodes: [{count: 1, memory: 2GiB, vcores: 2}]
queues:
  - {name: a}
events:
  - {at: 0s, submit: {app: x, queue: root.a}}
  - {at: 0s, ask: {app: x, count: 2, memory: 1GiB, vcores: 1}}
  - {at: 2s, resize: {node: node0, memory: 1GiB, grace: 3s}}
  - {at: 4s, resize: {node: node0, memory: 2GiB}}
