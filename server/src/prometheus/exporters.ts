// The lag exporters' metrics, by the names in their sources.
export interface Exporter {
  name: string;
  /** Its names for these labels. */
  labels: { group: string; topic: string; partition: string };
  /** By group and partition. Where nothing is committed, it is negative or NaN. */
  lag: string;
  /** Likewise. Without it, the commit is the end less the lag. */
  committed?: string;
  /** By partition. */
  end: string;
  start: string;
  /** By group, how many it has. */
  members?: string;
  /** The labels by which `lag` and `committed` name a partition's owner. */
  owner?: { memberId: string; clientId: string; host: string };
}

export const EXPORTERS: readonly Exporter[] = [
  {
    name: 'kafka_exporter',
    labels: { group: 'consumergroup', topic: 'topic', partition: 'partition' },
    lag: 'kafka_consumergroup_lag',
    committed: 'kafka_consumergroup_current_offset',
    end: 'kafka_topic_partition_current_offset',
    start: 'kafka_topic_partition_oldest_offset',
    members: 'kafka_consumergroup_members',
  },
  {
    name: 'kafka-lag-exporter',
    labels: { group: 'group', topic: 'topic', partition: 'partition' },
    lag: 'kafka_consumergroup_group_lag',
    committed: 'kafka_consumergroup_group_offset',
    end: 'kafka_partition_latest_offset',
    start: 'kafka_partition_earliest_offset',
    owner: { memberId: 'consumer_id', clientId: 'client_id', host: 'member_host' },
  },
  {
    name: 'KMinion',
    labels: { group: 'group_id', topic: 'topic_name', partition: 'partition_id' },
    lag: 'kminion_kafka_consumer_group_topic_partition_lag',
    end: 'kminion_kafka_topic_partition_high_water_mark',
    start: 'kminion_kafka_topic_partition_low_water_mark',
    members: 'kminion_kafka_consumer_group_members',
  },
];

/** Exporters that differ in these are taken to watch different clusters. */
export const CLUSTER_LABELS = ['cluster_name', 'kafka_cluster', 'cluster', 'namespace', 'job'];
