import { expect, test } from 'vitest';
import { about, consumersOf, type Files } from '../support/check';
import { CONNECTED, incoming, quarkusProject } from '../support/frameworks';
import { kotlinFile, kotlinListener } from '../support/kotlin';
import { javaFile, pom, springListener } from '../support/projects';

/** Shapes met in real Kotlin, Cloud Stream and Quarkus services. */

const { expectMarked } = about('swallowed-failure', 'missing-idempotency', 'unbounded-retry');

const row = (field = 'String name;') => `import jakarta.persistence.*;
import io.quarkus.hibernate.orm.panache.PanacheEntity;
@Entity class Row extends PanacheEntity { ${field} }`;
const channel = (body: string, entity = row(), above = '') =>
  quarkusProject(CONNECTED, [incoming(body, { above }), entity]);
const ROW = 'Row row = new Row(); row.name = order;';

const notes = (id: string, mark = '') => ({
  ...springListener(`try { notes.save(new Note(${id})); ${mark}\n} catch (Exception e) { park(e); }`, {
    members: '@Autowired Notes notes;',
    imports: ['org.bson.types.ObjectId'],
  }),
  ...javaFile('class Note { String id; Note(String id) { this.id = id; } }'),
  ...javaFile('interface Notes extends MongoRepository<Note, String> {}', [
    'org.springframework.data.mongodb.repository.MongoRepository',
  ]),
});

test.each<[string, Files]>([
  [
    "JBoss's formatted logging",
    channel(`try { db.prepareStatement("delete from a").executeUpdate(); }
      catch (Exception e) { if (Log.isDebugEnabled()) Log.errorf(e, "lost %s", order); } //! swallowed-failure`),
  ],
  ['an entity that persists itself', channel(`${ROW} row.persist(); //! missing-idempotency`)],
  ['the same with a unique column', channel(`${ROW} row.persist();`, row('@Column(unique = true) String name;'))],
  ['the same under an id from the record', channel(`${ROW} row.id = Long.valueOf(order); row.persist();`)],
  [
    'a failure that is caught inside a transaction of Quarkus',
    channel(
      'try { new Row().persistAndFlush(); }\ncatch (Exception e) { e.printStackTrace(); } //! swallowed-failure',
      row(),
      '@jakarta.transaction.Transactional',
    ),
  ],
  ['a new ObjectId', notes('new ObjectId().toString()', '//! missing-idempotency')],
  ['an ObjectId from the record', notes('new ObjectId(record.key()).toString()')],
  [
    'a refusal of what the code itself throws',
    kotlinListener(
      `try { if (record.value().isEmpty()) throw IllegalStateException()
      ack.acknowledge() } catch (e: Exception) {
      ack.nack(java.time.Duration.ZERO) //! unbounded-retry
      }`,
      { more: ', ack: org.springframework.kafka.support.Acknowledgment' },
    ),
  ],
])('%s', (_, files) => expectMarked(files));

test('a factory bean whose type is that of a helper', async () => {
  const code = `@Configuration
class Config {
    @Bean(name = ["small"])
    fun made() = factory<String>(7)

    private fun <T> factory(size: Int) = ConcurrentKafkaListenerContainerFactory<String, T>().also {
        it.consumerFactory = DefaultKafkaConsumerFactory(mapOf("group.id" to "g", "max.poll.records" to size))
    }
}

@Component
class Listener {
    @KafkaListener(topics = ["t"], containerFactory = "small")
    fun on(value: String) {}
}`;
  const imports = ['config', 'core'].map((name) => `org.springframework.kafka.${name}.*`);
  expect(await consumersOf({ 'pom.xml': pom(), ...kotlinFile('App', code, imports) })).toEqual([
    'spring-kafka g 7 300000',
  ]);
});

test.each([
  ['', 'rootProject.name = "shop"', 'shop'],
  ['billing/', 'rootProject.name = "shop"\ninclude("billing")', 'billing'],
  ['billing/', 'include("a")\nproject(":a").projectDir = file("billing")', null],
])('the group of a Quarkus service in %j that Gradle builds', async (folder, settings, group) => {
  const files = quarkusProject('', [incoming()]);
  delete files['pom.xml'];
  const moved = Object.entries({
    ...files,
    'build.gradle.kts': 'dependencies { implementation("io.quarkus:quarkus-messaging-kafka") }',
  }).map(([path, text]) => [folder + path, text]);
  expect(await consumersOf({ ...Object.fromEntries(moved), 'settings.gradle.kts': settings })).toEqual([
    `quarkus ${group} 500 300000`,
  ]);
});
