<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>
      batch,
      web
    </value>
  </property>
  <property><name>yarn.scheduler.capacity.root.batch.capacity</name><value>75</value></property>
  <property><name>yarn.scheduler.capacity.root.web.capacity</name><value>25</value></property>
</configuration>
