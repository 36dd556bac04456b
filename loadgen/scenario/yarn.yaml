version: 1
source: measured
description: 'Hadoop 3.5.0 CapacityScheduler, OpenJDK 64-Bit Server VM 17.0.15, AMD EPYC, 2 cores; heartbeat-driven, no RPC, logging at INFO to a file, null state store; the calling thread''s CPU time, medians of batches after a JIT warm-up'
costs:
  heartbeat: {cpu: 1.74us, under: node}
  propose:
    cpu: 293ns
    under: scheduler
    by:
      queues: {1: 4.26us, 16: 17.3us, 64: 29.3us, 256: 72.6us, 1024: 261us}
      applications: {1: 13.9us, 16: 18.3us, 128: 53.4us, 1024: 397us}
  grant: {cpu: 10.5us, each: 6.74us, under: application}
  complete: {cpu: 13.1us, each: 1.12us, under: queue}
  ask: {cpu: 1.82us, each: 1.32us, under: application}
  collect:
    cpu: 1.37us
    each: 210ns
    under: application
    by:
      requests: {16: 271ns, 128: 1.83us, 1024: 12us, 4096: 67.2us, 16384: 276us}
      containers: 9.13us
  withdraw: {cpu: 1.18us, each: 5.96us, under: application}
  release: {cpu: 4.82us, under: queue}
  submit: {cpu: 71.8us, under: membership}
  finish: {cpu: 54.8us, under: membership}
  join:
    cpu: 35.3us
    under: membership
    by:
      queues: {17: 303us, 129: 2.33ms, 1025: 30.7ms}
      applications: {128: 69.5us, 1024: 654us}
  remove:
    cpu: 37.6us
    under: membership
    by:
      queues: {17: 294us, 129: 2.24ms, 1025: 29.5ms}
      applications: {128: 70.5us, 1024: 630us}
  resize:
    cpu: 53.3us
    under: membership
    by:
      queues: {17: 486us, 129: 3.48ms, 1025: 45.4ms}
      applications: {128: 97.7us, 1024: 858us}
  mark: {cpu: 140ns, under: application}
  unmark: {cpu: 1.23us, under: node}
  kill: {cpu: 22.9us, under: queue}
  scan:
    cpu: 6.8us
    under: queue
    by:
      queues: {17: 36us, 129: 433us, 1025: 5.24ms}
      applications: {128: 63.9us, 1024: 787us}
      containers: {512: 183us, 8192: 3.59ms}
  reserve:
    cpu: 73.9us
    under: plan
    by:
      breakpoints: {50: 44.2us, 250: 456us, 1000: 2.25ms}
  plan-step:
    cpu: 27.7us
    under: membership
    by:
      reservations: {10: 108us, 50: 575us, 250: 5.85ms, 1000: 63.4ms, 2000: 342ms, 4000: 1330ms}
      starts: 654us
      ends: 21.2us
  queue-report:
    cpu: 8.56us
    under: application
    by:
      queues: {17: 19.8us, 257: 332us}
      applications: {16: 233us, 256: 5.26ms}
  cluster-report:
    cpu: 8.4us
    under: queue
    by:
      queues: {17: 18.7us, 257: 310us}

# The points behind these costs. Each is the median of its batches.
#     count  measured  batches  shape
#
# ask
#         1    2.32us       10  5 queues, 8 apps
#         1    3.56us       11  21 queues, 128 apps
#         1    9.93us        9  73 queues, 512 apps
#         4    5.39us       10  5 queues, 8 apps
#         4    5.45us       11  21 queues, 128 apps
#         4    9.29us        9  73 queues, 512 apps
#        16    16.9us       10  5 queues, 8 apps
#        16    23.5us       11  21 queues, 128 apps
#        16    29.5us        9  73 queues, 512 apps
#        64    69.7us       10  5 queues, 8 apps
#        64    92.8us       11  21 queues, 128 apps
#        64     110us        9  73 queues, 512 apps
#
# cluster-report by queues
#         2     8.4us     1993  2 queues, 0 apps
#        17    27.1us      523  17 queues, 0 apps
#       257     318us       46  257 queues, 0 apps
#
# collect by requests
#         0    1.37us      130  nothing new
#        16    1.64us      130  nothing new
#       128    3.19us      130  nothing new
#      1024    13.3us      130  nothing new
#      4096    68.5us      130  nothing new
#     16384     277us      130  nothing new
#
# collect of ended containers
#         1    11.2us        5  1025 queues, 1024 apps
#         4    12.9us        5  257 queues, 256 apps
#        16      16us        7  65 queues, 64 apps
#        64    49.1us        7  17 queues, 16 apps
#       256    57.3us       12  2 queues, 16 apps
#       256    64.6us        8  2 queues, 128 apps
#       256      89us        5  2 queues, 1024 apps
#      1024     195us       34  2 queues, 1 apps
#      1024     223us       11  3 queues, 1 apps
#      1024     276us        8  5 queues, 1 apps
#
# collect of new containers
#         1    20.9us        5  1025 queues, 1024 apps
#         4    52.5us        5  257 queues, 256 apps
#        16     190us        7  65 queues, 64 apps
#        64     804us        7  17 queues, 16 apps
#       256     2.3ms       12  2 queues, 16 apps
#       256    2.23ms        8  2 queues, 128 apps
#       256    2.47ms        5  2 queues, 1024 apps
#      1024    9.45ms       34  2 queues, 1 apps
#      1024    10.4ms       11  3 queues, 1 apps
#      1024    9.05ms        8  5 queues, 1 apps
#
# complete by applications
#         1    12.2us       12  2 queues, 1 apps
#        16    11.9us       12  2 queues, 16 apps
#       128    11.3us        8  2 queues, 128 apps
#      1024    13.2us        5  2 queues, 1024 apps
#
# complete by depth
#         2    11.2us       12  2 queues, 1 apps
#         3      13us       11  3 queues, 1 apps
#         5    14.6us        8  5 queues, 1 apps
#
# complete by queues
#         1    14.6us       10  2 queues, 1 apps
#        16    19.2us        7  17 queues, 16 apps
#        64    15.2us        7  65 queues, 64 apps
#       256    21.2us        5  257 queues, 256 apps
#      1024    21.3us        5  1025 queues, 1024 apps
#
# finish
#         0    42.5us       10  5 queues, 8 apps
#         0    54.8us       11  21 queues, 128 apps
#         0    57.8us        9  73 queues, 512 apps
#
# grant by applications
#         1    25.3us       12  2 queues, 1 apps
#        16    24.5us       12  2 queues, 16 apps
#       128    26.1us        8  2 queues, 128 apps
#      1024    35.6us        5  2 queues, 1024 apps
#
# grant by depth
#         2    23.3us       12  2 queues, 1 apps
#         3    32.3us       11  3 queues, 1 apps
#         5    43.5us        8  5 queues, 1 apps
#
# grant by queues
#         1      30us       10  2 queues, 1 apps
#        16    35.8us        7  17 queues, 16 apps
#        64    33.6us        7  65 queues, 64 apps
#       256    33.1us        5  257 queues, 256 apps
#      1024    40.5us        5  1025 queues, 1024 apps
#
# heartbeat
#         0    1.71us       34  2 queues, 1 apps
#         0    3.09us        7  17 queues, 16 apps
#         0    1.73us        7  65 queues, 64 apps
#         0    2.31us        5  257 queues, 256 apps
#         0    1.99us        5  1025 queues, 1024 apps
#         0    1.72us       12  2 queues, 16 apps
#         0    1.65us        8  2 queues, 128 apps
#         0    1.86us        5  2 queues, 1024 apps
#         0    1.74us       11  3 queues, 1 apps
#         0    1.46us        8  5 queues, 1 apps
#
# join by applications
#       128     105us      413  2 queues, 128 apps
#      1024     689us       65  2 queues, 1024 apps
#
# join by queues
#         2    35.3us      768  2 queues, 0 apps
#        17     338us      116  17 queues, 0 apps
#       129    2.37ms       26  129 queues, 0 apps
#      1025    30.7ms        5  1025 queues, 0 apps
#
# kill
#         0    16.1us       32  5 queues, 4 apps
#         0    22.9us       23  21 queues, 16 apps
#         0    25.5us       21  73 queues, 64 apps
#
# launch
#         0    3.97us       34  2 queues, 1 apps
#         0    5.21us        7  17 queues, 16 apps
#         0    3.95us        7  65 queues, 64 apps
#         0    4.93us        5  257 queues, 256 apps
#         0    4.92us        5  1025 queues, 1024 apps
#         0    3.94us       12  2 queues, 16 apps
#         0    3.81us        8  2 queues, 128 apps
#         0    4.32us        5  2 queues, 1024 apps
#         0    3.82us       11  3 queues, 1 apps
#         0    3.66us        8  5 queues, 1 apps
#
# mark
#         0     123ns       32  5 queues, 4 apps
#         0     140ns       23  21 queues, 16 apps
#         0     203ns       21  73 queues, 64 apps
#
# plan-step by reservations
#         0    27.7us       31  0 reservations
#        10     136us       32  10 reservations
#        50     603us       32  50 reservations
#       250    5.87ms       20  250 reservations
#      1000    63.4ms        5  1000 reservations
#      2000     342ms        5  2000 reservations
#      4000    1330ms        5  4000 reservations
#
# plan-step for each end
#         0    17.6us       31  0 reservations
#         0    19.7us       32  10 reservations
#         0    22.7us       32  50 reservations
#         0      39us       20  250 reservations
#
# plan-step for each start
#         0     745us       31  0 reservations
#         0     749us       32  10 reservations
#         0     654us       32  50 reservations
#         0     608us       20  250 reservations
#         0     379us        5  1000 reservations
#
# queue-report by applications
#        16     241us      157  2 queues, 16 apps
#       256    5.27ms        9  2 queues, 256 apps
#
# queue-report by queues
#         2    8.56us     1993  2 queues, 0 apps
#        17    28.4us      523  17 queues, 0 apps
#       257     340us       46  257 queues, 0 apps
#
# release
#         1    15.8us       11  2 queues, 1 apps
#         4    48.6us       11  2 queues, 1 apps
#        16     178us       11  2 queues, 1 apps
#        64     704us       11  2 queues, 1 apps
#
# remove by applications
#       128     108us      413  2 queues, 128 apps
#      1024     667us       65  2 queues, 1024 apps
#
# remove by queues
#         2    37.6us      768  2 queues, 0 apps
#        17     332us      116  17 queues, 0 apps
#       129    2.28ms       26  129 queues, 0 apps
#      1025    29.5ms        5  1025 queues, 0 apps
#
# reserve by breakpoints
#        50     118us     1366  50 reservations
#       250     530us      312  250 reservations
#      1000    2.32ms       64  1000 reservations
#
# reserve by reservations
#         0    66.1us       31  0 reservations
#        10      66us       32  10 reservations
#        50      68us       32  50 reservations
#       250    86.4us       20  250 reservations
#      1000    75.1us        5  1000 reservations
#      2000    94.7us        5  2000 reservations
#      4000    73.9us        5  4000 reservations
#
# resize by applications
#       128     151us      413  2 queues, 128 apps
#      1024     912us       65  2 queues, 1024 apps
#
# resize by queues
#         2    53.3us      768  2 queues, 0 apps
#        17     539us      116  17 queues, 0 apps
#       129    3.53ms       26  129 queues, 0 apps
#      1025    45.5ms        5  1025 queues, 0 apps
#
# scan by applications
#       128    70.7us     2788  2 queues, 128 apps
#      1024     794us      280  2 queues, 1024 apps
#
# scan by queues
#         2     6.8us    26032  2 queues, 0 apps
#        17    42.8us     3284  17 queues, 0 apps
#       129     439us      435  129 queues, 0 apps
#      1025    5.24ms       45  1025 queues, 0 apps
#
# scan for victims
#       512     183us      674  5 queues, 4 apps
#      8192    3.59ms       64  5 queues, 4 apps
#
# scan under root's lock by applications
#       128    60.7us     2788  2 queues, 128 apps
#      1024     792us      280  2 queues, 1024 apps
#
# scan under root's lock by queues
#         2    2.23us    26032  2 queues, 0 apps
#        17    15.8us     3284  17 queues, 0 apps
#       129     162us      435  129 queues, 0 apps
#      1025    1.89ms       45  1025 queues, 0 apps
#
# search by applications
#         1    18.5us       12  2 queues, 1 apps
#        16    22.9us       12  2 queues, 16 apps
#       128    57.9us        8  2 queues, 128 apps
#      1024     402us        5  2 queues, 1024 apps
#
# search by depth
#         2    16.5us       12  2 queues, 1 apps
#         3    21.7us       11  3 queues, 1 apps
#         5    29.3us        8  5 queues, 1 apps
#
# search by queues
#         1    21.9us       10  2 queues, 1 apps
#        16    34.9us        7  17 queues, 16 apps
#        64    46.9us        7  65 queues, 64 apps
#       256    90.3us        5  257 queues, 256 apps
#      1024     278us        5  1025 queues, 1024 apps
#
# search without demand
#         0     403ns       34  2 queues, 1 apps
#         0     310ns        7  17 queues, 16 apps
#         0     277ns        7  65 queues, 64 apps
#         0    -344ns        5  257 queues, 256 apps
#         0     197ns        5  1025 queues, 1024 apps
#         0     173ns       12  2 queues, 16 apps
#         0     551ns        8  2 queues, 128 apps
#         0     430ns        5  2 queues, 1024 apps
#         0     248ns       11  3 queues, 1 apps
#         0     630ns        8  5 queues, 1 apps
#
# submit
#         0      69us       10  5 queues, 8 apps
#         0    71.8us       11  21 queues, 128 apps
#         0    77.7us        9  73 queues, 512 apps
#
# unmark
#         0    1.25us       34  5 queues, 4 apps, lazy
#         0     1.2us       25  73 queues, 64 apps, lazy
#
# withdraw
#         1    6.51us       10  5 queues, 8 apps
#         1     6.3us       11  21 queues, 128 apps
#         1    10.4us        9  73 queues, 512 apps
#         4    21.3us       10  5 queues, 8 apps
#         4    21.9us       11  21 queues, 128 apps
#         4    30.6us        9  73 queues, 512 apps
#        16    85.6us       10  5 queues, 8 apps
#        16    93.9us       11  21 queues, 128 apps
#        16     124us        9  73 queues, 512 apps
#        64     353us       10  5 queues, 8 apps
#        64     389us       11  21 queues, 128 apps
#        64     406us        9  73 queues, 512 apps
