// The members of NuGet's libraries that the fixed code uses, with their signatures and no behaviour.
global using System;
global using System.Collections.Generic;
global using System.Linq;
global using System.Net.Http;
global using System.Threading;
global using System.Threading.Tasks;
global using Microsoft.Extensions.Configuration;
global using Microsoft.Extensions.Hosting;
global using Microsoft.Extensions.Logging;

namespace Confluent.Kafka
{
    public enum PartitionAssignmentStrategy { Range, RoundRobin, CooperativeSticky }

    public abstract class Config : IEnumerable<KeyValuePair<string, string>>
    {
        public IEnumerator<KeyValuePair<string, string>> GetEnumerator() => throw null;
        System.Collections.IEnumerator System.Collections.IEnumerable.GetEnumerator() => throw null;
    }

    public class ConsumerConfig : Config
    {
        public string BootstrapServers { get; set; }
        public string GroupId { get; set; }
        public bool? EnableAutoCommit { get; set; }
        public bool? EnableAutoOffsetStore { get; set; }
        public int? HeartbeatIntervalMs { get; set; }
        public int? MaxPollIntervalMs { get; set; }
        public int? MaxPollRecords { get; set; }
        public int? SessionTimeoutMs { get; set; }
        public PartitionAssignmentStrategy? PartitionAssignmentStrategy { get; set; }
    }

    public struct Offset
    {
        public static Offset operator +(Offset offset, int more) => throw null;
    }

    public class TopicPartition;

    public class TopicPartitionOffset
    {
        public TopicPartitionOffset(TopicPartition partition, Offset offset) { }
    }

    public class Message<TKey, TValue>
    {
        public TKey Key { get; set; }
        public TValue Value { get; set; }
    }

    public class ConsumeResult<TKey, TValue>
    {
        public Message<TKey, TValue> Message { get; set; }
        public TopicPartition TopicPartition { get; }
        public Offset Offset { get; set; }
    }

    public class DeliveryResult<TKey, TValue>;

    public interface IConsumer<TKey, TValue> : IDisposable
    {
        List<TopicPartition> Assignment { get; }
        void Subscribe(string topic);
        ConsumeResult<TKey, TValue> Consume(int millisecondsTimeout);
        ConsumeResult<TKey, TValue> Consume(CancellationToken cancellationToken = default);
        void StoreOffset(ConsumeResult<TKey, TValue> result);
        void Commit(ConsumeResult<TKey, TValue> result);
        void Commit(IEnumerable<TopicPartitionOffset> offsets);
        void Pause(IEnumerable<TopicPartition> partitions);
        void Resume(IEnumerable<TopicPartition> partitions);
    }

    public class ConsumerBuilder<TKey, TValue>
    {
        public ConsumerBuilder(IEnumerable<KeyValuePair<string, string>> config) { }
        public IConsumer<TKey, TValue> Build() => throw null;
    }

    public interface IProducer<TKey, TValue>
    {
        void Produce(string topic, Message<TKey, TValue> message, Action<DeliveryResult<TKey, TValue>> deliveryHandler = null);
        Task<DeliveryResult<TKey, TValue>> ProduceAsync(string topic, Message<TKey, TValue> message, CancellationToken cancellationToken = default);
    }
}

namespace Dapper
{
    public static class SqlMapper
    {
        public static Task<int> ExecuteAsync(this System.Data.IDbConnection connection, string sql, object param = null) => throw null;
    }
}

namespace Stripe
{
    public class RequestOptions
    {
        public string IdempotencyKey { get; set; }
    }

    public class RefundCreateOptions
    {
        public string Charge { get; set; }
    }

    public class RefundService
    {
        public Task<object> CreateAsync(RefundCreateOptions options, RequestOptions requestOptions = null, CancellationToken cancellationToken = default) => throw null;
    }
}
