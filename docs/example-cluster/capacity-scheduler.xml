<?xml version="1.0"?>
<!-- Two queues, each of which may borrow all that the other leaves free. -->
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>batch,web</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.web.capacity</name><value>60</value></property>
  <property><name>yarn.scheduler.capacity.user-limit-factor</name><value>-1</value></property>
</configuration>
