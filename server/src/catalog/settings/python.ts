import { byName, type SettingSpec, spec } from './model';

const [count, ms, flag, text] = [spec('number'), spec('number', { unit: 'ms' }), spec('boolean'), spec('string')];
const unchecked = (names: string): SettingSpec[] =>
  names
    .trim()
    .split(/\s+/)
    .map((name) => spec('object')(name));

const SHARED = [
  text('group_id'),
  text('group_instance_id'),
  ms('max_poll_interval_ms', 300_000),
  ms('heartbeat_interval_ms', 3000),
  ms('auto_commit_interval_ms', 5000),
  ms('fetch_max_wait_ms', 500),
  ms('connections_max_idle_ms', 540_000),
  count('max_partition_fetch_bytes', 1_048_576, { unit: 'bytes' }),
  flag('enable_auto_commit', true),
  text('auto_offset_reset', 'latest'),
  ...unchecked(`
    bootstrap_servers client_id client_rack key_deserializer value_deserializer fetch_min_bytes fetch_max_bytes
    retry_backoff_ms check_crcs isolation_level metadata_max_age_ms partition_assignment_strategy consumer_timeout_ms
    security_protocol ssl_context api_version exclude_internal_topics sasl_mechanism sasl_plain_username
    sasl_plain_password sasl_kerberos_service_name sasl_kerberos_domain_name sasl_oauth_token_provider`),
];

/** The keywords of `KafkaConsumer`, in any version from 2.0 to 3.0. */
export const KAFKA_PYTHON_SETTINGS = byName([
  ...SHARED,
  count('max_poll_records', 500),
  ms('session_timeout_ms', 45_000, { earlier: [{ before: '3', default: 10_000 }] }),
  ms('request_timeout_ms', 30_000, { earlier: [{ before: '3', default: 305_000 }] }),
  ...unchecked(`
    enable_incremental_fetch_sessions reconnect_backoff_ms reconnect_backoff_max_ms max_in_flight_requests_per_connection
    default_offset_commit_callback allow_auto_create_topics client_dns_lookup receive_buffer_bytes send_buffer_bytes
    receive_message_max_bytes socket_options sock_chunk_bytes sock_chunk_buffer_count ssl_check_hostname ssl_cafile
    ssl_certfile ssl_keyfile ssl_crlfile ssl_password ssl_ciphers bootstrap_timeout_ms api_version_auto_timeout_ms
    metric_reporters metrics_enabled metrics_num_samples metrics_sample_window_ms metric_group_prefix selector
    sasl_kerberos_name proxy_url socks5_proxy kafka_client legacy_iterator leave_group_on_close coordinator`),
]);

/** The keywords of `AIOKafkaConsumer`. */
export const AIOKAFKA_SETTINGS = byName([
  ...SHARED,
  count('max_poll_records'),
  ms('session_timeout_ms', 10_000),
  ms('request_timeout_ms', 40_000),
  ...unchecked('loop rebalance_timeout_ms'),
]);
