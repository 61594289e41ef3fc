<?xml version="1.0"?>
<configuration>
  <!-- Apart from the JVM options that users replace. -->
  <property><name>mapreduce.admin.map.child.java.opts</name><value>${env.HIVEBENCH_MAPREDUCE_ARCHIVE}</value></property>
  <property><name>mapreduce.admin.reduce.child.java.opts</name><value>${env.HIVEBENCH_MAPREDUCE_ARCHIVE}</value></property>
  <property><name>yarn.app.mapreduce.am.admin-command-opts</name><value>${env.HIVEBENCH_MAPREDUCE_ARCHIVE}</value></property>
  <property><name>tez.am.launch.cluster-default.cmd-opts</name><value>${env.HIVEBENCH_HADOOP_ARCHIVE}</value></property>
  <property><name>tez.task.launch.cluster-default.cmd-opts</name><value>${env.HIVEBENCH_HADOOP_ARCHIVE}</value></property>

  <!-- All services start at once; one that finds another not up yet tries again soon. -->
  <property><name>ipc.client.connect.retry.interval</name><value>200</value></property>
  <property><name>ipc.client.connect.max.retries</name><value>300</value></property>
  <property><name>yarn.resourcemanager.connect.retry-interval.ms</name><value>500</value></property>

  <!-- Heartbeats and polls: each default adds up to a second to every step of a job. -->
  <property><name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>100</value></property>
  <property><name>yarn.client.application-client-protocol.poll-interval-ms</name><value>20</value></property>
  <property><name>yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms</name><value>50</value></property>
  <property><name>hive.exec.counters.pull.interval</name><value>100</value></property>
  <property><name>tez.am.am-rm.heartbeat.interval-ms.max</name><value>100</value></property>
  <!-- Counted in those heartbeats. Tez still waits 3 s for a slot before it kills a task to get one. -->
  <property><name>tez.am.preemption.heartbeats-between-preemptions</name><value>30</value></property>
  <property><name>pig.jobcontrol.sleep</name><value>100</value></property>
  <property><name>spark.yarn.report.interval</name><value>200ms</value></property>

  <!-- A NodeManager lists each container's folder before it starts, and searches /proc for limits that are off. -->
  <property><name>yarn.nodemanager.log-container-debug-info.enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.container-monitor.enabled</name><value>false</value></property>

  <!-- Closing an HDFS file that is not yet reported complete sleeps 400 ms before asking again. -->
  <property><name>dfs.client.block.write.locateFollowingBlock.initial.delay.ms</name><value>5</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.retries</name><value>12</value></property>

  <!-- Otherwise a task takes a slot before those that it waits for have theirs, and is killed for it. -->
  <property><name>tez.am.dag.scheduler.class</name><value>org.apache.tez.dag.app.dag.impl.DAGSchedulerNaturalOrderControlled</value></property>

  <!-- Tez keeps its containers between queries, as Spark keeps its executors. -->
  <property><name>tez.am.container.idle.release-timeout-min.millis</name><value>600000</value></property>
  <property><name>tez.am.container.idle.release-timeout-max.millis</name><value>600000</value></property>
</configuration>
