<?xml version="1.0"?>
<!-- Preemption is on, and kills a container 5 s after warning it. -->
<configuration>
  <property><name>yarn.resourcemanager.scheduler.monitor.enable</name><value>true</value></property>
  <property><name>yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill</name><value>5000</value></property>
</configuration>
