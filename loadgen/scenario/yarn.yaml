version: 1
source: measured
description: 'Hadoop 3.5.0 CapacityScheduler, OpenJDK 64-Bit Server VM 17.0.15, AMD EPYC, 2 cores; heartbeat-driven, no RPC, logging at INFO to a file, null state store; CPU times of a scheduler in use'
costs:
  heartbeat: {cpu: 7.69us, under: node}
  # In use it took 73.9us, where the trials give 42.2us.
  propose:
    cpu: 611ns
    under: scheduler
    by:
      queues: {1: 5.57us, 16: 14.9us, 64: 35.1us, 256: 116us, 1024: 447us}
      applications: {1: 28.6us, 16: 40.2us, 128: 99us, 1024: 656us}
  # In use it took 38.9us, where the trials give 26.7us.
  grant: {cpu: 20.3us, each: 9.3us, under: application}
  # In use it took 30.9us, where the trials give 16.6us.
  complete: {cpu: 25.7us, each: 2.63us, under: queue}
  ask: {cpu: 18.2us, each: 1.56us, under: application}
  collect:
    cpu: 25us
    each: 1.85us
    under: application
    by:
      requests: {16: 52ns, 128: 1.18us, 1024: 11.4us, 4096: 55us, 16384: 221us}
      containers: 13.2us
  withdraw: {cpu: 1.26us, each: 6.88us, under: application}
  release: {cpu: 2.16us, under: queue}
  submit: {cpu: 58.7us, under: membership}
  finish: {cpu: 49.2us, under: membership}
  join:
    cpu: 31.4us
    under: membership
    by:
      queues: {17: 256us, 129: 2.97ms, 1025: 32ms}
      applications: {128: 73.9us, 1024: 754us}
  remove:
    cpu: 34.9us
    under: membership
    by:
      queues: {17: 256us, 129: 2.59ms, 1025: 34.3ms}
      applications: {128: 73.4us, 1024: 625us}
  resize:
    cpu: 49.8us
    under: membership
    by:
      queues: {17: 381us, 129: 3.79ms, 1025: 52ms}
      applications: {128: 105us, 1024: 873us}
  mark: {cpu: 178ns, under: application}
  unmark: {cpu: 1.14us, under: node}
  kill: {cpu: 18.4us, under: queue}
  # In use it took 7.41ms, where the trials give 1.8ms.
  scan:
    cpu: 9.71us
    under: queue
    by:
      queues: {17: 59us, 129: 511us, 1025: 6.08ms}
      applications: {128: 230us, 1024: 2.49ms}
      containers: {512: 170us, 8192: 3.29ms}
  # In use it took 6.73ms, where the trials give 2.04ms.
  reserve:
    cpu: 226us
    under: plan
    by:
      breakpoints: {50: 117us, 250: 1.31ms, 1000: 6.5ms}
  # In use it took 76ms, where the trials give 39.8ms.
  plan-step:
    cpu: 42.5us
    under: membership
    by:
      reservations: {10: 182us, 50: 1.07ms, 250: 8.64ms, 1000: 113ms, 2000: 398ms, 4000: 2800ms}
      starts: 1.32ms
      ends: 38.2us
  queue-report:
    cpu: 7.93us
    under: application
    by:
      queues: {17: 18.3us, 257: 321us}
      applications: {16: 202us, 256: 4.46ms}
  # In use it took 2.67ms, where the trials give 971us.
  cluster-report:
    cpu: 21.5us
    under: queue
    by:
      queues: {17: 47.8us, 257: 804us}
  dispatch:
    cpu: 2.88us
    each: 710ns
    under: none
    by:
      ends: 9.94us
  accept: {cpu: 1.43ms, under: none}

# Where the CPU went while the scheduler was in use.
#  thread                                        cores   waiting for one
#  admissions                                    0.007     0.006
#  applications                                  0.105     0.507
#  collector                                     0.097     0.029
#  compiler                                      0.058     0.021
#  dispatcher                                    0.156     0.111
#  event queue                                   0.440     0.070
#  heartbeats                                    0.043     0.055
#  plan follower                                 0.069     0.015
#  preemption                                    0.005     0.005
#  readers                                       0.016     0.014
#  all threads                                   0.997
#  the collector's pauses                        11 in 60.0 s, which took 1.309 s
#  operation                                     cores   calls/s      mean   count
#  app_attempt_removed                           0.008       5.1     1.5ms     0.0
#  ask                                           0.007     329.9    19.8us     1.0
#  cluster-reports                               0.013       5.0    2.67ms     0.0
#  collect                                       0.064    1130.8    56.9us     2.2
#  collect of ended containers                   0.005    1130.8    4.56us     1.8
#  complete                                      0.062    2497.8    24.7us     0.0
#  dispatch of a container's event               0.025   13031.6    1.91us     0.0
#  dispatch of a status                          0.037    4000.0    9.15us    10.4
#  dispatch of an application's event            0.007      96.4    75.3us     0.0
#  dispatch of an update                         0.005    4000.0    1.14us     0.0
#  grant                                         0.098    2514.8    38.9us     0.0
#  heartbeat                                     0.031    4000.0    7.69us     0.0
#  launch                                        0.015    2449.6    6.26us     0.0
#  plan-step                                     0.068       0.9      76ms   800.0
#  queue-summaries                               0.002       5.0     390us     0.0
#  reserve                                       0.007       1.0    6.73ms   800.0
#  scan after the copy                           0.003       0.3    8.11ms     0.0
#  scan under root's lock                        0.002       0.3    7.41ms     0.0
#  search that fails                             0.002    1160.4    1.61us     0.0
#  searches that fill a node                     0.184    1409.0     131us     1.8
#  searches that leave room                      0.002       9.8     167us     2.6

# The points of the trials. Each is the median of its batches.
#     count  measured  batches  shape
#
# ask
#         1    2.77us       12  5 queues, 8 apps
#         1    4.86us       12  21 queues, 128 apps
#         1     9.3us       12  73 queues, 512 apps
#         4    5.23us       12  5 queues, 8 apps
#         4    7.49us       12  21 queues, 128 apps
#         4    12.4us       12  73 queues, 512 apps
#        16    18.8us       12  5 queues, 8 apps
#        16    27.4us       12  21 queues, 128 apps
#        16      34us       12  73 queues, 512 apps
#        64    86.4us       12  5 queues, 8 apps
#        64     106us       12  21 queues, 128 apps
#        64     130us       12  73 queues, 512 apps
#
# cluster-report by queues
#         2    7.82us     2667  2 queues, 0 apps
#        17    25.2us      814  17 queues, 0 apps
#       257     300us       59  257 queues, 0 apps
#
# collect by requests
#         0    1.01us      148  nothing new
#        16    1.06us      148  nothing new
#       128    2.19us      148  nothing new
#      1024    12.4us      148  nothing new
#      4096      56us      148  nothing new
#     16384     222us      148  nothing new
#
# complete by applications
#         1    13.1us       12  2 queues, 1 apps
#        16    13.7us       12  2 queues, 16 apps
#       128      15us       12  2 queues, 128 apps
#      1024    12.5us       12  2 queues, 1024 apps
#
# complete by depth
#         2    12.4us       12  2 queues, 1 apps
#         3    13.6us       12  3 queues, 1 apps
#         5    16.6us       12  5 queues, 1 apps
#
# complete by queues
#         1    13.5us       12  2 queues, 1 apps
#        16    13.6us       12  17 queues, 16 apps
#        64    14.4us       12  65 queues, 64 apps
#       256    21.5us       12  257 queues, 256 apps
#      1024    23.3us       12  1025 queues, 1024 apps
#
# finish
#         0    41.1us       12  5 queues, 8 apps
#         0    49.2us       12  21 queues, 128 apps
#         0    65.9us       12  73 queues, 512 apps
#
# grant by applications
#         1    28.7us       12  2 queues, 1 apps
#        16    29.9us       12  2 queues, 16 apps
#       128    30.9us       12  2 queues, 128 apps
#      1024    34.4us       12  2 queues, 1024 apps
#
# grant by depth
#         2    26.7us       12  2 queues, 1 apps
#         3    33.2us       12  3 queues, 1 apps
#         5    45.9us       12  5 queues, 1 apps
#
# grant by queues
#         1    27.1us       12  2 queues, 1 apps
#        16    27.7us       12  17 queues, 16 apps
#        64    28.7us       12  65 queues, 64 apps
#       256    32.1us       12  257 queues, 256 apps
#      1024    40.7us       12  1025 queues, 1024 apps
#
# heartbeat
#         0    1.62us       36  2 queues, 1 apps
#         0    1.96us       12  17 queues, 16 apps
#         0    2.03us       12  65 queues, 64 apps
#         0    2.38us       12  257 queues, 256 apps
#         0    2.32us       12  1025 queues, 1024 apps
#         0    1.78us       12  2 queues, 16 apps
#         0    1.86us       12  2 queues, 128 apps
#         0    1.82us       12  2 queues, 1024 apps
#         0     1.5us       12  3 queues, 1 apps
#         0    1.82us       12  5 queues, 1 apps
#
# join by applications
#       128     105us      398  2 queues, 128 apps
#      1024     785us       50  2 queues, 1024 apps
#
# join by queues
#         2    31.4us     1399  2 queues, 0 apps
#        17     287us      184  17 queues, 0 apps
#       129    3.01ms       20  129 queues, 0 apps
#      1025    32.1ms       12  1025 queues, 0 apps
#
# kill
#         0    17.5us       30  5 queues, 4 apps
#         0    18.4us       27  21 queues, 16 apps
#         0    19.5us       24  73 queues, 64 apps
#
# launch
#         0    4.16us       36  2 queues, 1 apps
#         0    4.02us       12  17 queues, 16 apps
#         0    4.23us       12  65 queues, 64 apps
#         0    4.71us       12  257 queues, 256 apps
#         0    5.42us       12  1025 queues, 1024 apps
#         0    4.34us       12  2 queues, 16 apps
#         0    4.41us       12  2 queues, 128 apps
#         0    4.14us       12  2 queues, 1024 apps
#         0    4.13us       12  3 queues, 1 apps
#         0    4.26us       12  5 queues, 1 apps
#
# mark
#         0     165ns       30  5 queues, 4 apps
#         0     178ns       27  21 queues, 16 apps
#         0     195ns       24  73 queues, 64 apps
#
# plan-step by reservations
#         0    22.3us       32  0 reservations
#        10     118us       34  10 reservations
#        50     581us       29  50 reservations
#       250    4.55ms       20  250 reservations
#      1000    59.2ms       12  1000 reservations
#      2000     208ms       12  2000 reservations
#      4000    1470ms       12  4000 reservations
#
# plan-step for each end
#         0    15.9us       32  0 reservations
#         0    18.4us       34  10 reservations
#         0    21.7us       29  50 reservations
#         0    32.7us       20  250 reservations
#
# plan-step for each start
#         0     691us       32  0 reservations
#         0     726us       34  10 reservations
#         0     740us       29  50 reservations
#         0     522us       20  250 reservations
#         0     339us       12  1000 reservations
#
# queue-report by applications
#        16     210us      194  2 queues, 16 apps
#       256    4.47ms       12  2 queues, 256 apps
#
# queue-report by queues
#         2    7.93us     2667  2 queues, 0 apps
#        17    26.2us      814  17 queues, 0 apps
#       257     329us       59  257 queues, 0 apps
#
# release
#         1    12.4us       12  2 queues, 1 apps
#         4    48.1us       12  2 queues, 1 apps
#        16     185us       12  2 queues, 1 apps
#        64     700us       12  2 queues, 1 apps
#
# remove by applications
#       128     108us      398  2 queues, 128 apps
#      1024     660us       50  2 queues, 1024 apps
#
# remove by queues
#         2    34.9us     1399  2 queues, 0 apps
#        17     291us      184  17 queues, 0 apps
#       129    2.62ms       20  129 queues, 0 apps
#      1025    34.3ms       12  1025 queues, 0 apps
#
# reserve by breakpoints
#        50     104us     1109  50 reservations
#       250     465us      265  250 reservations
#      1000    2.04ms       98  1000 reservations
#
# reserve by reservations
#         0    54.2us       32  0 reservations
#        10    60.8us       34  10 reservations
#        50    68.1us       29  50 reservations
#       250    68.4us       20  250 reservations
#      1000    70.5us       12  1000 reservations
#      2000    74.2us       12  2000 reservations
#      4000    78.8us       12  4000 reservations
#
# resize by applications
#       128     155us      398  2 queues, 128 apps
#      1024     923us       50  2 queues, 1024 apps
#
# resize by queues
#         2    49.8us     1399  2 queues, 0 apps
#        17     431us      184  17 queues, 0 apps
#       129    3.84ms       20  129 queues, 0 apps
#      1025      52ms       12  1025 queues, 0 apps
#
# scan for victims
#       512     170us      963  5 queues, 4 apps
#      8192    3.29ms       67  5 queues, 4 apps
#
# scan under root's lock by applications
#       128    58.2us     2718  2 queues, 128 apps
#      1024     607us      363  2 queues, 1024 apps
#
# scan under root's lock by queues
#         2    2.36us    28055  2 queues, 0 apps
#        17    16.7us     3993  17 queues, 0 apps
#       129     126us      559  129 queues, 0 apps
#      1025    1.48ms       46  1025 queues, 0 apps
#
# search by applications
#         1    19.9us       12  2 queues, 1 apps
#        16    26.5us       12  2 queues, 16 apps
#       128    60.1us       12  2 queues, 128 apps
#      1024     378us       12  2 queues, 1024 apps
#
# search by depth
#         2    18.4us       12  2 queues, 1 apps
#         3      22us       12  3 queues, 1 apps
#         5      28us       12  5 queues, 1 apps
#
# search by queues
#         1    19.1us       12  2 queues, 1 apps
#        16    24.4us       12  17 queues, 16 apps
#        64      36us       12  65 queues, 64 apps
#       256    82.5us       12  257 queues, 256 apps
#      1024     272us       12  1025 queues, 1024 apps
#
# search without demand
#         0     347ns       36  2 queues, 1 apps
#         0     350ns       12  17 queues, 16 apps
#         0     152ns       12  65 queues, 64 apps
#         0     350ns       12  257 queues, 256 apps
#         0     271ns       12  1025 queues, 1024 apps
#         0     636ns       12  2 queues, 16 apps
#         0     814ns       12  2 queues, 128 apps
#         0     280ns       12  2 queues, 1024 apps
#         0     595ns       12  3 queues, 1 apps
#         0     348ns       12  5 queues, 1 apps
#
# submit
#         0    54.3us       12  5 queues, 8 apps
#         0    58.7us       12  21 queues, 128 apps
#         0    71.5us       12  73 queues, 512 apps
#
# unmark
#         0     960ns       38  5 queues, 4 apps, lazy
#         0    1.33us       26  73 queues, 64 apps, lazy
#
# withdraw
#         1    6.23us       12  5 queues, 8 apps
#         1    8.54us       12  21 queues, 128 apps
#         1    13.2us       12  73 queues, 512 apps
#         4    22.7us       12  5 queues, 8 apps
#         4    29.4us       12  21 queues, 128 apps
#         4    33.6us       12  73 queues, 512 apps
#        16    93.7us       12  5 queues, 8 apps
#        16     113us       12  21 queues, 128 apps
#        16     130us       12  73 queues, 512 apps
#        64     382us       12  5 queues, 8 apps
#        64     426us       12  21 queues, 128 apps
#        64     556us       12  73 queues, 512 apps
