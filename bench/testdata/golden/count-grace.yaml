# A shrunk node with a grace period marks at once and kills when that has passed. The heartbeats between add nothing.
duration: 10s
cluster:
  nodes: [{count: 1, memory: 2GiB, vcores: 2}]
queues:
  - {name: a}
events:
  - {at: 0s, submit: {app: x, queue: root.a}}
  - {at: 0s, ask: {app: x, count: 2, memory: 1GiB, vcores: 1}}
  - {at: 2s, resize: {node: node0, memory: 1GiB, grace: 3s}}
