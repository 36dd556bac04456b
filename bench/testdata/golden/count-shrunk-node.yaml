# YARN-10724. The resize and the heartbeats after it all see an over-committed node. The two newest workers are
# killed, and each is counted once. The younger master is spared.
duration: 8s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: a}
events:
  - {at: 0s, submit: {app: x, queue: root.a}}
  - {at: 0s, ask: {app: x, count: 3, memory: 1GiB, vcores: 1}}
  - {at: 1s, submit: {app: y, queue: root.a, master: {memory: 1GiB}}}
  - {at: 3s, resize: {node: node0, memory: 2GiB}}
