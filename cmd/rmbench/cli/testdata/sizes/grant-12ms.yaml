version: 1
costs: {grant: 12ms, heartbeat: 100us}
