# The queues come from the XML and the jobs from the trace. Each job's master starts first. The reduce starts only
# when both maps have ended, on the host that it names. Hadoop's master limit keeps the second job waiting for the first.
cluster:
  nodes: [{count: 2, memory: 4GiB, vcores: 4}]
