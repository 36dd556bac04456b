# A gang's queue is limited to what is booked. Its application waits for the arrival, gets two containers, and gets
# its third when expiry has moved it to the default queue.
duration: 10s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: plan, reservable: true}
events:
  - {at: 0s, reserve: {id: r, queue: root.plan, arrival: 3s, deadline: 6s, stages: [{count: 2, gang: 2, memory: 1GiB, duration: 3s}]}}
  - {at: 0s, submit: {app: x, queue: root.plan, reservation: r}}
  - {at: 0s, ask: {app: x, count: 3, memory: 1GiB, vcores: 1}}
