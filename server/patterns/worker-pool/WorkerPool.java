import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Handles records on several threads, each key in order, and commits no further than the first unfinished record.
 * Use it from the poll thread alone, as the rebalance listener of a consumer with auto-commit off.
 */
final class WorkerPool<K, V> implements ConsumerRebalanceListener, AutoCloseable {
    interface Handler<K, V> {
        void handle(ConsumerRecord<K, V> record) throws Exception;
    }

    /** How long a rebalance or a stop waits for the records that workers have begun. */
    private static final Duration GRACE = Duration.ofSeconds(20);

    private static final class Backlog {
        final Deque<Long> offsets = new ArrayDeque<>();
        final Set<Long> finished = ConcurrentHashMap.newKeySet();
        /** Workers share it while they handle a record, so taking it for writing waits for them. */
        final ReadWriteLock inHand = new ReentrantReadWriteLock();
        volatile boolean dropped;
    }

    private final Consumer<K, V> consumer;
    private final int capacity;
    private final Handler<K, V> handler;
    private final List<ExecutorService> lanes = new ArrayList<>();
    private final Map<TopicPartition, Backlog> backlogs = new HashMap<>();
    private final Map<TopicPartition, OffsetAndMetadata> toCommit = new HashMap<>();
    private volatile Throwable failure;
    private boolean full;

    WorkerPool(Consumer<K, V> consumer, int workers, int capacity, Handler<K, V> handler) {
        this.consumer = consumer;
        this.capacity = capacity;
        this.handler = handler;
        for (int i = 0; i < workers; i++) lanes.add(Executors.newSingleThreadExecutor());
    }

    /** Takes the result of every poll, empty ones too. Throws once a handler has thrown. */
    void submit(ConsumerRecords<K, V> records) {
        for (ConsumerRecord<K, V> record : records) {
            TopicPartition partition = new TopicPartition(record.topic(), record.partition());
            Backlog backlog = backlogs.computeIfAbsent(partition, p -> new Backlog());
            backlog.offsets.add(record.offset());
            laneOf(record).execute(() -> work(backlog, record));
        }
        commitFinished();
        if (failure != null) throw new IllegalStateException("A record failed, and stays uncommitted", failure);

        int held = backlogs.values().stream().mapToInt(backlog -> backlog.offsets.size()).sum();
        full = full ? held > capacity / 2 : held >= capacity;
        if (full) consumer.pause(consumer.assignment());
        else consumer.resume(consumer.paused());
    }

    private ExecutorService laneOf(ConsumerRecord<K, V> record) {
        Object key = record.key() == null ? record.offset() : record.key();
        int hash = key instanceof byte[] ? Arrays.hashCode((byte[]) key) : key.hashCode();
        return lanes.get(Math.floorMod(hash, lanes.size()));
    }

    private void work(Backlog backlog, ConsumerRecord<K, V> record) {
        backlog.inHand.readLock().lock();
        try {
            if (backlog.dropped || failure != null) return;
            handler.handle(record);
            backlog.finished.add(record.offset());
        } catch (Throwable e) {
            failure = e;
        } finally {
            backlog.inHand.readLock().unlock();
        }
    }

    private void commitFinished() {
        backlogs.forEach((partition, backlog) -> {
            while (!backlog.offsets.isEmpty() && backlog.finished.remove(backlog.offsets.peek())) {
                toCommit.put(partition, new OffsetAndMetadata(backlog.offsets.remove() + 1));
            }
        });
        if (toCommit.isEmpty()) return;
        try {
            consumer.commitSync(new HashMap<>(toCommit));
            toCommit.clear();
        } catch (RebalanceInProgressException | CommitFailedException rebalancing) {
            // The next poll rejoins, and the offsets of partitions that stay are committed then.
        } catch (WakeupException stopping) {
            commitFinished();
            throw stopping;
        }
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        if (full) consumer.pause(partitions);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        List<Backlog> leaving = drop(partitions);
        long deadline = System.nanoTime() + GRACE.toNanos();
        try {
            for (Backlog backlog : leaving) {
                Lock idle = backlog.inHand.writeLock();
                if (idle.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) idle.unlock();
            }
            commitFinished();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            onPartitionsLost(partitions);
        }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        drop(partitions);
        backlogs.keySet().removeAll(partitions);
        toCommit.keySet().removeAll(partitions);
    }

    /** Leaves the records that no worker has begun to the partitions' next owner. */
    private List<Backlog> drop(Collection<TopicPartition> partitions) {
        List<Backlog> dropped =
                partitions.stream().map(backlogs::get).filter(Objects::nonNull).collect(Collectors.toList());
        for (Backlog backlog : dropped) backlog.dropped = true;
        return dropped;
    }

    @Override
    public void close() {
        try {
            onPartitionsRevoked(new ArrayList<>(backlogs.keySet()));
        } finally {
            lanes.forEach(ExecutorService::shutdownNow);
        }
    }
}
