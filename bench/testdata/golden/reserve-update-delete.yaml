# An update ignores its own old booking. One that is rejected leaves the old booking standing, so there is no room for
# s until r is deleted.
duration: 22s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: plan, reservable: true}
events:
  - {at: 0s, reserve: {id: r, queue: root.plan, arrival: 10s, deadline: 20s, stages: [{count: 3, memory: 1GiB, duration: 10s}]}}
  - {at: 1s, update: {id: r, queue: root.plan, arrival: 10s, deadline: 20s, stages: [{count: 4, memory: 1GiB, duration: 10s}]}}
  - {at: 2s, update: {id: r, queue: root.plan, arrival: 10s, deadline: 20s, stages: [{count: 5, memory: 1GiB, duration: 10s}]}}
  - {at: 3s, reserve: {id: s, queue: root.plan, arrival: 10s, deadline: 20s, stages: [{count: 1, memory: 1GiB, duration: 10s}]}}
  - {at: 4s, delete: {id: r}}
  - {at: 5s, reserve: {id: s, queue: root.plan, arrival: 10s, deadline: 20s, stages: [{count: 1, memory: 1GiB, duration: 10s}]}}
