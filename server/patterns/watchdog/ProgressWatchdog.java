import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.kafka.clients.consumer.Consumer;

/** Notices a consumer that is stuck in a record or stays paused, and logs where its poll thread stands. */
final class ProgressWatchdog implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(ProgressWatchdog.class.getName());

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Thread pollThread = Thread.currentThread();
    private final Duration limit;
    private volatile long lastProgress = System.nanoTime();
    private boolean reported;

    /** Call it on the poll thread. */
    ProgressWatchdog(Duration limit) {
        this.limit = limit;
        long period = limit.toNanos() / 10;
        timer.scheduleWithFixedDelay(this::check, period, period, TimeUnit.NANOSECONDS);
    }

    /** Call it before each poll. An idle consumer is well, unless all its partitions are paused. */
    void polling(Consumer<?, ?> consumer) {
        if (consumer.paused().isEmpty() || !consumer.paused().equals(consumer.assignment())) progressed();
    }

    /** Call it for each record. */
    void progressed() {
        lastProgress = System.nanoTime();
    }

    boolean isStalled() {
        return System.nanoTime() - lastProgress > limit.toNanos();
    }

    private void check() {
        boolean stalled = isStalled();
        if (stalled && !reported) {
            Throwable place = new Throwable("The stack of " + pollThread.getName());
            place.setStackTrace(pollThread.getStackTrace());
            LOG.log(Level.SEVERE, "The consumer has made no progress for " + limit.toMillis() + " ms", place);
        }
        reported = stalled;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
