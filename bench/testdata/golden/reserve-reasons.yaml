# Each rejection gives its reason. An application whose reservation was rejected runs in the default queue.
duration: 8s
cluster:
  nodes: [{count: 1, memory: 8GiB, vcores: 8}]
queues:
  - {name: plan, reservable: true}
  - {name: a}
events:
  - {at: 0s, reserve: {id: wrong-queue, queue: root.a, arrival: 1s, deadline: 5s, stages: [{count: 1, memory: 1GiB, duration: 2s}]}}
  - {at: 0s, reserve: {id: too-large, queue: root.plan, arrival: 1s, deadline: 5s, stages: [{count: 5, gang: 5, memory: 1GiB, duration: 2s}]}}
  - {at: 0s, reserve: {id: too-long, queue: root.plan, arrival: 1s, deadline: 5s, stages: [{count: 1, memory: 1GiB, duration: 9s}]}}
  - {at: 0s, reserve: {id: too-many, queue: root.plan, arrival: 1s, deadline: 5s, stages: [{count: 9, memory: 1GiB, duration: 4s}]}}
  - {at: 5s, reserve: {id: too-late, queue: root.plan, arrival: 1s, deadline: 4s, stages: [{count: 1, memory: 1GiB, duration: 2s}]}}
  - {at: 6s, submit: {app: x, queue: root.plan, reservation: too-late}}
  - {at: 6s, ask: {app: x, count: 1, memory: 1GiB, vcores: 1}}
