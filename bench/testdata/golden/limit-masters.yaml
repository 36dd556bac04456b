# Masters may have a quarter of the queue, which is one. y waits, with its task, until x ends. A withdraw does not
# drop the master that z waits for.
duration: 10s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: a, master-percent: 25}
events:
  - {at: 0s, submit: {app: x, queue: root.a, master: {memory: 1GiB}}}
  - {at: 0s, submit: {app: y, queue: root.a, master: {memory: 1GiB}}}
  - {at: 0s, ask: {app: y, count: 1, memory: 1GiB, vcores: 1}}
  - {at: 0s, submit: {app: z, queue: root.a, master: {memory: 1GiB}}}
  - {at: 0s, ask: {app: z, count: 1, memory: 1GiB, vcores: 1}}
  - {at: 1s, withdraw: {app: z}}
  - {at: 3s, finish: {app: x}}
  - {at: 6s, finish: {app: y}}
