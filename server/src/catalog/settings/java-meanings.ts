/** What each of kafka-clients' consumer settings does, in plain text. Defaults and valid values are not repeated here. */

export const JAVA_MEANINGS: Readonly<Record<string, string>> = {
  'max.poll.records':
    'The most records that one poll returns, over all partitions. All of them must be handled within max.poll.interval.ms. It does not change how much is fetched.',
  'max.poll.interval.ms':
    'The longest time from one poll to the next. Past it the client leaves its group, the handler runs on, and what was not committed is redelivered. It is also how long a rebalance waits for this member.',
  'session.timeout.ms':
    'How long the broker waits for a heartbeat before it drops the member. It finds a dead process, not a slow handler: heartbeats have their own thread. With group.protocol=consumer the broker chooses it.',
  'heartbeat.interval.ms':
    'How often a background thread tells the broker that the member is alive. It must be below session.timeout.ms; a third of that or less is advised. With group.protocol=consumer the broker chooses it.',
  'group.id':
    'The group whose members share the partitions and the committed offsets. Subscribing and committing need one.',
  'group.instance.id':
    'Makes the member static: it keeps its partitions over a restart shorter than the session timeout. Each member needs its own, or one of the two is fenced.',
  'group.protocol':
    'Who assigns partitions: a member (classic), or the broker (consumer), which then also sets the heartbeat and the session timeout.',
  'group.remote.assignor': 'The assignor that the broker runs for this group. It needs group.protocol=consumer.',
  'partition.assignment.strategy':
    'The assignors that this member offers, the preferred one first. Rebalances are cooperative only if every one listed is; otherwise all members stop for each.',
  'enable.auto.commit':
    'Whether poll and close commit all that poll has returned. That is safe if every record is finished before the next poll or close, and loses records that were handed to other threads. Unless set, it is off without a group.id.',
  'auto.commit.interval.ms':
    'The least time between automatic commits. No timer runs: the first poll after this time makes the commit.',
  'auto.offset.reset':
    'Where to start in a partition for which the group has no committed offset, or one that is out of range. It does not move a group that has a valid one.',
  'isolation.level': 'Whether records of open and aborted transactions are returned.',
  'key.deserializer': "The class that turns a record's key from bytes into an object. If it throws, poll throws.",
  'value.deserializer':
    "The class that turns a record's value from bytes into an object. If it throws, poll throws, and meets the same record again.",
  'interceptor.classes': 'Classes that see the records of each poll before the application does, and each commit.',
  'fetch.min.bytes':
    'How much data the broker gathers before it answers a fetch, for at most fetch.max.wait.ms. More means fewer requests and more delay.',
  'fetch.max.wait.ms': 'How long the broker holds a fetch while it has less than fetch.min.bytes.',
  'fetch.max.bytes':
    'The most data in one fetch from one broker. A first batch that is larger still comes, so the consumer cannot get stuck on it.',
  'max.partition.fetch.bytes':
    'The most data of one partition in one fetch. A first batch that is larger still comes. It bounds memory, not the records of a poll.',
  'request.timeout.ms': 'How long the client waits for the answer to one request, before it retries or fails.',
  'default.api.timeout.ms': 'How long commitSync, position and similar calls may block when they are given no timeout.',
  'allow.auto.create.topics': 'Whether subscribing to a missing topic creates it, where the broker allows that too.',
  'exclude.internal.topics': "Whether a subscription by pattern leaves out Kafka's own topics.",
  'check.crcs': 'Whether the checksum of each fetched batch is verified.',
  'bootstrap.servers': 'The brokers to ask first, as host:port between commas. The client learns the rest from them.',
  'bootstrap.resolve.timeout.ms':
    'How long the client keeps trying to resolve the host names in bootstrap.servers. With 0 it tries once, as it is made.',
  'metadata.cluster.check.enable':
    'Whether the client names the cluster and node that it means to reach, so that a broker can refuse a misrouted connection.',
  'auto.include.jmx.reporter': 'Whether metrics go to JMX even if metric.reporters does not list it.',
  'share.acknowledgement.mode':
    'For share consumers alone: whether the next poll accepts every record, or each must be acknowledged.',
  'share.acquire.mode': 'For share consumers alone: whether max.poll.records is a strict limit.',
  'client.id': "The client's name in the broker's logs, metrics and quotas. It plays no part in grouping.",
  'client.rack': "The client's rack or zone, so that a broker can send it to a replica nearby.",
  'client.dns.lookup': "How a broker's host name is turned into the addresses to try.",
  'connections.max.idle.ms': 'How long a connection may be unused before the client closes it.',
  'metadata.max.age.ms':
    'How often the client asks again for topics and leaders when nothing has failed. New partitions can go unseen for this long.',
  'metadata.recovery.strategy':
    'Whether the client goes back to bootstrap.servers when no broker that it knows answers.',
  'metadata.recovery.rebootstrap.trigger.ms':
    'How long the client goes without metadata before it goes back to bootstrap.servers.',
  'receive.buffer.bytes': "The size of each socket's receive buffer. -1 leaves it to the operating system.",
  'send.buffer.bytes': "The size of each socket's send buffer. -1 leaves it to the operating system.",
  'reconnect.backoff.ms': 'The first wait before connecting again to a broker that failed.',
  'reconnect.backoff.max.ms': 'The longest that the wait before connecting again grows to.',
  'retry.backoff.ms': 'The first wait before a failed request is sent again. It does not retry a handler.',
  'retry.backoff.max.ms': 'The longest that the wait before sending a request again grows to.',
  'socket.connection.setup.timeout.ms': 'How long the first attempt to open a connection may take.',
  'socket.connection.setup.timeout.max.ms': 'The longest that the time allowed for opening a connection grows to.',
  'enable.metrics.push': 'Whether the client sends its metrics to a cluster that asks for them.',
  'metric.reporters': "Classes that are told of the client's metrics.",
  'metrics.num.samples': 'How many samples a metric is computed from.',
  'metrics.sample.window.ms': "The time that one of a metric's samples covers.",
  'metrics.recording.level': 'How detailed the metrics are.',
  'config.providers': 'The names of providers that fill in ${provider:path:key} in other settings.',
  'security.protocol': 'Whether connections are encrypted (SSL), signed in to (SASL), both or neither.',
  'security.providers': 'Classes that supply security algorithms.',
  'sasl.mechanism': 'How the client signs in, such as PLAIN, SCRAM-SHA-512 or OAUTHBEARER.',
  'sasl.jaas.config': 'The login module and its credentials, ending in a semicolon.',
  'ssl.truststore.location': 'The file of the certificates by which brokers are trusted.',
  'ssl.keystore.location': "The file of the client's own key and certificate, for brokers that ask for one.",
  'ssl.endpoint.identification.algorithm':
    "How a broker's host name is checked against its certificate. Empty turns the check off.",
};

/** For the keys without words of their own, by how they begin. The first that fits is used. */
export const JAVA_FAMILY_MEANINGS: readonly [prefix: string, meaning: string][] = [
  ['ssl.truststore.', 'Part of the store of certificates by which brokers are trusted.'],
  ['ssl.keystore.', "Part of the store of the client's own key and certificate."],
  ['ssl.', 'Tunes TLS. It applies when security.protocol is SSL or SASL_SSL.'],
  ['sasl.kerberos.', 'Tunes signing in with Kerberos, which is sasl.mechanism=GSSAPI.'],
  ['sasl.oauthbearer.', 'Tunes signing in with a token, which is sasl.mechanism=OAUTHBEARER.'],
  ['sasl.', 'Tunes signing in. It applies when security.protocol is SASL_PLAINTEXT or SASL_SSL.'],
];
