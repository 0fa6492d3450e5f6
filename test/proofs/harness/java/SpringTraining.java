package proof;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.kafka.annotation.KafkaListener;

/** Training's second half, for Spring. */
@SpringBootApplication
public class SpringTraining {
  private static final CountDownLatch heard = new CountDownLatch(1);

  @KafkaListener(topics = "${topic}", groupId = "spring", properties = "auto.offset.reset=earliest")
  void on(String value) {
    heard.countDown();
  }

  public static void main(String[] args) throws InterruptedException {
    try (var context = SpringApplication.run(SpringTraining.class)) {
      heard.await(1, TimeUnit.MINUTES);
    }
  }
}
