# One container's room is left in the plan. A gang of two is rejected, and two gangs of one are admitted, one after
# the other.
duration: 12s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: plan, reservable: true}
events:
  - {at: 0s, reserve: {id: base, queue: root.plan, arrival: 2s, deadline: 10s, stages: [{count: 3, memory: 1GiB, duration: 8s}]}}
  - {at: 0s, reserve: {id: pair, queue: root.plan, arrival: 2s, deadline: 10s, stages: [{count: 2, gang: 2, memory: 1GiB, duration: 4s}]}}
  - {at: 0s, reserve: {id: singles, queue: root.plan, arrival: 2s, deadline: 10s, stages: [{count: 2, memory: 1GiB, duration: 4s}]}}
