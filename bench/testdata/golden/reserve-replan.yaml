# Half of the cluster leaves. Of the two bookings that no longer fit together, the one accepted last is dropped, and
# its update makes that first. The newest of all is elsewhere in time, and stays.
duration: 32s
cluster:
  nodes: [{count: 2, memory: 2GiB, vcores: 2}]
queues:
  - {name: plan, reservable: true}
events:
  - {at: 0s, reserve: {id: first, queue: root.plan, arrival: 10s, deadline: 20s, stages: [{count: 2, memory: 1GiB, duration: 10s}]}}
  - {at: 0s, reserve: {id: second, queue: root.plan, arrival: 10s, deadline: 20s, stages: [{count: 2, memory: 1GiB, duration: 10s}]}}
  - {at: 1s, update: {id: first, queue: root.plan, arrival: 10s, deadline: 20s, stages: [{count: 1, memory: 1GiB, duration: 10s}]}}
  - {at: 2s, reserve: {id: later, queue: root.plan, arrival: 25s, deadline: 30s, stages: [{count: 2, memory: 1GiB, duration: 5s}]}}
  - {at: 4s, remove: {node: node1}}
