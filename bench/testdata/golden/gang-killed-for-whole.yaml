# The victims for a gang are marked a round's cap at a time, and killed together at 27 s. The gang is whole at 29 s.
duration: 36s
cluster: {nodes: [{count: 10, memory: 4GiB, vcores: 4}]}
queues: [{name: a}, {name: b}]
preemption: {}
workloads: [{name: g, queues: [root.a], tasks: 2, memory: 4GiB, run: [5s], gang: true}]
events:
  - {at: 2s, submit: {app: fill, queue: root.b}}
  - {at: 2s, ask: {app: fill, count: 10, memory: 4GiB}}
