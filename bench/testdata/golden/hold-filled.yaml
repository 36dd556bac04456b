# The large ask holds the node, so the small one behind it cannot have the free room. The hold is filled when the
# running container completes.
duration: 10s
cluster:
  nodes: [{count: 1, memory: 2GiB, vcores: 2}]
queues:
  - {name: a}
events:
  - {at: 0s, submit: {app: first, queue: root.a}}
  - {at: 0s, ask: {app: first, count: 1, memory: 1GiB, vcores: 1, run: 4s}}
  - {at: 1s, submit: {app: large, queue: root.a}}
  - {at: 1s, ask: {app: large, count: 1, memory: 2GiB, vcores: 2, run: 2s}}
  - {at: 2s, submit: {app: small, queue: root.a}}
  - {at: 2s, ask: {app: small, count: 1, memory: 1GiB, vcores: 1}}
