# The containers of a removed node are lost, not preempted. They are asked for again, and start when the node is back.
duration: 8s
cluster:
  nodes: [{count: 2, memory: 2GiB, vcores: 2}]
queues:
  - {name: a}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: x, queue: root.a}}
  - {at: 0s, ask: {app: x, count: 2, memory: 2GiB, vcores: 2}}
  - {at: 2s, remove: {node: node1}}
  - {at: 5s, add: {node: node1}}
