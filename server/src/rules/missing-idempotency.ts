import type { Assessment } from '../analysis/assessment';
import type { Repeat } from '../analysis/repeats';
import { makeIdempotent } from '../fixes/idempotency';
import { type Problem, type Rule, shortened, trailFrom } from './rule';

const page = `# missing-idempotency

Kafka delivers a record again after a crash, a rebalance, an eviction or a retry. This rule reports what then happens
twice: an insert under a fresh key, an increment, a payment, or a message to a person.

Any of these silences it:

- an upsert, a save under a key from the record, or a delete from the same table before the insert;
- a unique key on columns from the record, in a migration, a schema or an entity; what comes after that insert is
  guarded too, and so is the rest of its transaction;
- a catch of a unique key's violation;
- a check of whether the record was seen, before the effect, or a filter on the state that the change leaves;
- an earlier stage of a pipeline that is named for dropping repeats, such as \`DeduplicationAction.process\`;
- an idempotency key that is the same at each delivery;
- a commit before the effect, which can lose the record but not repeat it.

A row that comes whole from the record, or from code that cannot be followed, is not reported: its key is unknown.
Nor is an alert of a fault, sent by a function such as \`sendErrorAlert\`.
In Node and Python such a MongoDB document is reported, if the service names no \`_id\` and no unique index.

## Example

\`\`\`sql faulty
CREATE TABLE entries (order_id VARCHAR(64) NOT NULL);
\`\`\`

\`\`\`java faulty
@Autowired JdbcTemplate jdbc;

@KafkaListener(topics = "orders", groupId = "billing")
void on(ConsumerRecord<String, String> record) {
  jdbc.update("INSERT INTO entries (order_id) VALUES (?)", record.key());
}
\`\`\`

A redelivery books the entry twice. With a unique index on the business key, the second insert does nothing:

\`\`\`sql mended
CREATE UNIQUE INDEX entries_order_id_key ON entries (order_id);
\`\`\`

\`\`\`java mended
@Autowired JdbcTemplate jdbc;

@KafkaListener(topics = "orders", groupId = "billing")
void on(ConsumerRecord<String, String> record) {
  jdbc.update("INSERT INTO entries (order_id) VALUES (?) ON CONFLICT (order_id) DO NOTHING", record.key());
}
\`\`\`

## Fixes

Each is offered once for each likely business key, for you to pick. It must be unique to the event: a customer's id
would drop that customer's later records. Offsets are not offered, since they change on retry topics and replays.

- **Skip an insert** whose key is there already (PostgreSQL, MySQL, SQLite), with a migration for the unique index.
- **Save only if absent** (Spring Data JPA), with the same migration.
- **Upsert in place of a Prisma \`create\`**, with \`@unique\` in the schema; then run \`prisma migrate dev\`.
- **Claim the key in a dedup table** (\`JdbcTemplate\`, or an update through \`pg\`), in the write's own transaction, with a migration for the table.
- **Pass an idempotency key**, where the provider takes one. Other remote effects get no fix: no database guard covers them.

None is offered where one record reaches the write twice or in an inner loop, since a key would drop all but the first.
Migrations are plain SQL, placed beside the project's own. With Liquibase or a migration library, move the statement there.
`;

function remedyOf({ effect: { entry }, write }: Repeat): string {
  if (write.hasFreshKey) return 'Its idempotency key is new each time: make it from the record.';
  return entry.write && 'keys' in entry.write
    ? 'Pass an idempotency key from the record.'
    : 'Check a business key against those already handled.';
}

function messageOf(repeat: Repeat): string {
  const { name } = repeat.effect;
  const { kind, target } = repeat.write;
  switch (kind) {
    case 'insert':
      return `A redelivered record is inserted${target ? ` into "${target}"` : ''} again: no unique key from the record is in sight. Upsert on a business key.`;
    case 'increment':
      return `A redelivered record changes ${target ?? 'this counter'} again. Record a business key with the change, and skip those seen before.`;
    case 'payment':
      return `A redelivered record makes this payment (${name}) again. ${remedyOf(repeat)}`;
    case 'message':
      return `A redelivered record sends this message (${name}) again. ${remedyOf(repeat)}`;
  }
}

const check = ({ consumer, repeats }: Assessment): Problem[] =>
  repeats.map((repeat) => ({
    severity: 'warning',
    message: messageOf(repeat),
    site: shortened(repeat.effect.call.site),
    trail: trailFrom(consumer, repeat.trail),
    fixes: () => makeIdempotent(repeat, consumer),
  }));

export const missingIdempotency: Rule = {
  name: 'missing-idempotency',
  summary: 'A redelivered record repeats a side effect.',
  page,
  check,
};
