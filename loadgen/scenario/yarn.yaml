version: 1
source: measured
description: 'Hadoop 3.5.0 CapacityScheduler, OpenJDK 64-Bit Server VM 17.0.15, AMD EPYC, 2 cores; heartbeat-driven, no RPC, logging at INFO to a file, null state store; the calling thread''s CPU time, medians of batches after a JIT warm-up'
costs:
  heartbeat: {cpu: 1.99us, under: node}
  propose:
    cpu: 409ns
    under: scheduler
    by:
      queues: {1: 2.45us, 16: 6.09us, 64: 32.3us, 256: 96.6us, 1024: 356us}
      applications: {1: 19.9us, 16: 20.9us, 128: 52.6us, 1024: 445us}
  grant: {cpu: 15.7us, each: 5.84us, under: application}
  complete: {cpu: 14.5us, each: 1.02us, under: queue}
  ask: {cpu: 2.33us, each: 1.47us, under: application}
  collect:
    cpu: 935ns
    each: 274ns
    under: application
    by:
      requests: {16: 149ns, 128: 1.43us, 1024: 11.1us, 4096: 55us, 16384: 258us}
      containers: 9.18us
  withdraw: {cpu: 464ns, each: 6.78us, under: application}
  release: {cpu: 3.77us, under: queue}
  submit: {cpu: 74.9us, under: membership}
  finish: {cpu: 73.2us, under: membership}
  join:
    cpu: 31.3us
    under: membership
    by:
      queues: {17: 271us, 129: 2.35ms, 1025: 32.5ms}
      applications: {128: 81us, 1024: 1.07ms}
  remove:
    cpu: 37.4us
    under: membership
    by:
      queues: {17: 276us, 129: 2.26ms, 1025: 39.8ms}
      applications: {128: 81.7us, 1024: 788us}
  resize:
    cpu: 52.7us
    under: membership
    by:
      queues: {17: 414us, 129: 3.45ms, 1025: 49.3ms}
      applications: {128: 111us, 1024: 1.33ms}
  mark: {cpu: 242ns, under: application}
  unmark: {cpu: 1.09us, under: node}
  kill: {cpu: 18.6us, under: queue}
  scan:
    cpu: 7.56us
    under: queue
    by:
      queues: {17: 33.7us, 129: 317us, 1025: 7.23ms}
      applications: {128: 56.8us, 1024: 739us}
      containers: {512: 174us, 8192: 3.64ms}
  reserve:
    cpu: 68.9us
    under: plan
    by:
      breakpoints: {50: 53.9us, 250: 525us, 1000: 2.61ms}
  plan-step:
    cpu: 29.4us
    under: membership
    by:
      reservations: {10: 93us, 50: 573us, 250: 5.01ms, 1000: 83.2ms, 2000: 484ms, 4000: 1860ms}
      starts: 611us
      ends: 21us
  queue-report:
    cpu: 7.83us
    under: application
    by:
      queues: {17: 34.7us, 257: 350us}
      applications: {16: 208us, 256: 4.79ms}
  cluster-report:
    cpu: 7.65us
    under: queue
    by:
      queues: {17: 32.7us, 257: 330us}

# The points behind these costs. Each is the median of its batches.
#     count  measured  batches  shape
#
# ask
#         1     2.8us        5  5 queues, 8 apps
#         1    4.15us        5  21 queues, 128 apps
#         1    8.79us        5  73 queues, 512 apps
#         4     6.7us        5  5 queues, 8 apps
#         4    6.59us        5  21 queues, 128 apps
#         4    10.9us        5  73 queues, 512 apps
#        16    22.5us        5  5 queues, 8 apps
#        16    25.3us        5  21 queues, 128 apps
#        16    27.5us        5  73 queues, 512 apps
#        64    93.8us        5  5 queues, 8 apps
#        64    95.3us        5  21 queues, 128 apps
#        64     104us        5  73 queues, 512 apps
#
# cluster-report by queues
#         2    7.65us     1663  2 queues, 0 apps
#        17    40.4us      444  17 queues, 0 apps
#       257     338us       36  257 queues, 0 apps
#
# collect by requests
#         0     935ns       91  nothing new
#        16    1.08us       91  nothing new
#       128    2.37us       91  nothing new
#      1024    12.1us       91  nothing new
#      4096    55.9us       91  nothing new
#     16384     259us       91  nothing new
#
# collect of ended containers
#         1    12.8us        5  1025 queues, 1024 apps
#         4    13.9us        5  257 queues, 256 apps
#        16    16.5us        5  65 queues, 64 apps
#        64    49.4us        8  17 queues, 16 apps
#       256    57.2us        7  2 queues, 16 apps
#       256    75.4us        5  2 queues, 128 apps
#       256    96.8us        5  2 queues, 1024 apps
#      1024     255us       20  2 queues, 1 apps
#      1024     315us        7  3 queues, 1 apps
#      1024     348us        6  5 queues, 1 apps
#
# collect of new containers
#         1    25.4us        5  1025 queues, 1024 apps
#         4    52.1us        5  257 queues, 256 apps
#        16     155us        5  65 queues, 64 apps
#        64     648us        8  17 queues, 16 apps
#       256     2.3ms        7  2 queues, 16 apps
#       256    2.47ms        5  2 queues, 128 apps
#       256    2.35ms        5  2 queues, 1024 apps
#      1024    9.39ms       20  2 queues, 1 apps
#      1024    9.58ms        7  3 queues, 1 apps
#      1024    10.3ms        6  5 queues, 1 apps
#
# complete by applications
#         1    20.4us        5  2 queues, 1 apps
#        16    11.7us        7  2 queues, 16 apps
#       128    14.7us        5  2 queues, 128 apps
#      1024    12.3us        5  2 queues, 1024 apps
#
# complete by depth
#         2    12.3us        9  2 queues, 1 apps
#         3    13.4us        7  3 queues, 1 apps
#         5    15.3us        6  5 queues, 1 apps
#
# complete by queues
#         1    14.8us        6  2 queues, 1 apps
#        16    14.2us        8  17 queues, 16 apps
#        64    15.8us        5  65 queues, 64 apps
#       256    25.2us        5  257 queues, 256 apps
#      1024      25us        5  1025 queues, 1024 apps
#
# finish
#         0    70.3us        5  5 queues, 8 apps
#         0    76.4us        5  21 queues, 128 apps
#         0    73.2us        5  73 queues, 512 apps
#
# grant by applications
#         1    31.7us        5  2 queues, 1 apps
#        16    26.3us        7  2 queues, 16 apps
#       128      27us        5  2 queues, 128 apps
#      1024    40.5us        5  2 queues, 1024 apps
#
# grant by depth
#         2    27.7us        9  2 queues, 1 apps
#         3    32.6us        7  3 queues, 1 apps
#         5    45.1us        6  5 queues, 1 apps
#
# grant by queues
#         1    30.3us        6  2 queues, 1 apps
#        16    27.4us        8  17 queues, 16 apps
#        64    37.8us        5  65 queues, 64 apps
#       256    43.6us        5  257 queues, 256 apps
#      1024      61us        5  1025 queues, 1024 apps
#
# heartbeat
#         0     2.3us       20  2 queues, 1 apps
#         0    1.82us        8  17 queues, 16 apps
#         0    2.01us        5  65 queues, 64 apps
#         0    1.85us        5  257 queues, 256 apps
#         0     2.4us        5  1025 queues, 1024 apps
#         0    1.59us        7  2 queues, 16 apps
#         0    3.45us        5  2 queues, 128 apps
#         0    1.53us        5  2 queues, 1024 apps
#         0    2.09us        7  3 queues, 1 apps
#         0    1.97us        6  5 queues, 1 apps
#
# join by applications
#       128     112us      261  2 queues, 128 apps
#      1024     1.1ms       22  2 queues, 1024 apps
#
# join by queues
#         2    31.3us      802  2 queues, 0 apps
#        17     302us      106  17 queues, 0 apps
#       129    2.38ms       18  129 queues, 0 apps
#      1025    32.6ms        5  1025 queues, 0 apps
#
# kill
#         0    17.6us       14  5 queues, 4 apps
#         0    18.6us       11  21 queues, 16 apps
#         0    19.7us       11  73 queues, 64 apps
#
# launch
#         0    4.22us       20  2 queues, 1 apps
#         0    4.09us        8  17 queues, 16 apps
#         0    4.15us        5  65 queues, 64 apps
#         0    4.69us        5  257 queues, 256 apps
#         0    5.25us        5  1025 queues, 1024 apps
#         0    3.91us        7  2 queues, 16 apps
#         0    3.96us        5  2 queues, 128 apps
#         0    4.21us        5  2 queues, 1024 apps
#         0    4.22us        7  3 queues, 1 apps
#         0    4.38us        6  5 queues, 1 apps
#
# mark
#         0     186ns       14  5 queues, 4 apps
#         0     242ns       11  21 queues, 16 apps
#         0     253ns       11  73 queues, 64 apps
#
# plan-step by reservations
#         0    29.4us       25  0 reservations
#        10     122us       25  10 reservations
#        50     603us       24  50 reservations
#       250    5.04ms       14  250 reservations
#      1000    83.2ms        5  1000 reservations
#      2000     484ms        5  2000 reservations
#      4000    1860ms        5  4000 reservations
#
# plan-step for each end
#         0      18us       25  0 reservations
#         0    19.3us       25  10 reservations
#         0    22.6us       24  50 reservations
#         0    34.6us       14  250 reservations
#
# plan-step for each start
#         1     640us       25  0 reservations
#        11     647us       25  10 reservations
#        51     581us       24  50 reservations
#       251     502us       14  250 reservations
#      1001     565us        5  1000 reservations
#      2001     818us        5  2000 reservations
#
# queue-report by applications
#        16     216us       85  2 queues, 16 apps
#       256     4.8ms        5  2 queues, 256 apps
#
# queue-report by queues
#         2    7.83us     1663  2 queues, 0 apps
#        17    42.5us      444  17 queues, 0 apps
#       257     358us       36  257 queues, 0 apps
#
# release
#         1    13.7us        7  2 queues, 1 apps
#         4    49.6us        7  2 queues, 1 apps
#        16     177us        7  2 queues, 1 apps
#        64     689us        7  2 queues, 1 apps
#
# remove by applications
#       128     119us      261  2 queues, 128 apps
#      1024     826us       22  2 queues, 1024 apps
#
# remove by queues
#         2    37.4us      802  2 queues, 0 apps
#        17     314us      106  17 queues, 0 apps
#       129     2.3ms       18  129 queues, 0 apps
#      1025    39.8ms        5  1025 queues, 0 apps
#
# reserve by breakpoints
#        50     123us     1185  50 reservations
#       250     594us      247  250 reservations
#      1000    2.68ms       40  1000 reservations
#
# reserve by reservations
#         0    57.3us       25  0 reservations
#        10    61.9us       25  10 reservations
#        50    64.2us       24  50 reservations
#       250    68.9us       14  250 reservations
#      1000      93us        5  1000 reservations
#      2000    70.9us        5  2000 reservations
#      4000      71us        5  4000 reservations
#
# resize by applications
#       128     164us      261  2 queues, 128 apps
#      1024    1.38ms       22  2 queues, 1024 apps
#
# resize by queues
#         2    52.7us      802  2 queues, 0 apps
#        17     466us      106  17 queues, 0 apps
#       129     3.5ms       18  129 queues, 0 apps
#      1025    49.4ms        5  1025 queues, 0 apps
#
# scan by applications
#       128    64.4us     1777  2 queues, 128 apps
#      1024     747us      180  2 queues, 1024 apps
#
# scan by queues
#         2    7.56us    12083  2 queues, 0 apps
#        17    41.2us     2175  17 queues, 0 apps
#       129     324us      423  129 queues, 0 apps
#      1025    7.24ms       20  1025 queues, 0 apps
#
# scan for victims
#       512     174us      544  5 queues, 4 apps
#      8192    3.64ms       39  5 queues, 4 apps
#
# scan under root's lock by applications
#       128    56.3us     1777  2 queues, 128 apps
#      1024     708us      180  2 queues, 1024 apps
#
# scan under root's lock by queues
#         2    2.48us    12083  2 queues, 0 apps
#        17    15.8us     2175  17 queues, 0 apps
#       129     129us      423  129 queues, 0 apps
#      1025    2.87ms       20  1025 queues, 0 apps
#
# search by applications
#         1    22.7us        5  2 queues, 1 apps
#        16    23.8us        7  2 queues, 16 apps
#       128    55.4us        5  2 queues, 128 apps
#      1024     448us        5  2 queues, 1024 apps
#
# search by depth
#         2    20.3us        9  2 queues, 1 apps
#         3    21.8us        7  3 queues, 1 apps
#         5    27.5us        6  5 queues, 1 apps
#
# search by queues
#         1    22.3us        6  2 queues, 1 apps
#        16    25.9us        8  17 queues, 16 apps
#        64    52.1us        5  65 queues, 64 apps
#       256     116us        5  257 queues, 256 apps
#      1024     376us        5  1025 queues, 1024 apps
#
# search without demand
#         0     426ns       20  2 queues, 1 apps
#         0     362ns        8  17 queues, 16 apps
#         0     391ns        5  65 queues, 64 apps
#         0     446ns        5  257 queues, 256 apps
#         0     647ns        5  1025 queues, 1024 apps
#         0     459ns        7  2 queues, 16 apps
#         0    -386ns        5  2 queues, 128 apps
#         0     456ns        5  2 queues, 1024 apps
#         0     228ns        7  3 queues, 1 apps
#         0       0ns        6  5 queues, 1 apps
#
# submit
#         0    72.9us        5  5 queues, 8 apps
#         0    74.9us        5  21 queues, 128 apps
#         0    82.4us        5  73 queues, 512 apps
#
# unmark
#         0     1.2us       18  5 queues, 4 apps, lazy
#         0     972ns       19  73 queues, 64 apps, lazy
#
# withdraw
#         1    6.06us        5  5 queues, 8 apps
#         1    7.56us        5  21 queues, 128 apps
#         1    13.2us        5  73 queues, 512 apps
#         4    23.1us        5  5 queues, 8 apps
#         4    24.8us        5  21 queues, 128 apps
#         4    28.7us        5  73 queues, 512 apps
#        16     106us        5  5 queues, 8 apps
#        16     109us        5  21 queues, 128 apps
#        16     106us        5  73 queues, 512 apps
#        64     531us        5  5 queues, 8 apps
#        64     383us        5  21 queues, 128 apps
#        64     426us        5  73 queues, 512 apps
