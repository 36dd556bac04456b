# A reservation that has begun is lengthened. Its first 30 s count towards the 90, so it expires at 90 s.
duration: 100s
cluster: {nodes: [{memory: 4GiB, vcores: 4}]}
queues: [{name: p, reservable: true}]
events:
  - {at: 0s, reserve: {id: r, queue: root.p, arrival: 0s, deadline: 60s, stages: [{memory: 1GiB, duration: 60s}]}}
  - {at: 30s, update: {id: r, arrival: 0s, deadline: 90s, stages: [{memory: 1GiB, duration: 90s}]}}
