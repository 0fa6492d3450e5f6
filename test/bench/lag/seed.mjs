// The benchmark's cluster: 50 topics of 20 partitions, and groups that each follow one topic.
const [TOPICS, PARTITIONS, RECORDS] = [50, 20, 100];
const AT_ONCE = 50;

const range = (length, from = 0) => Array.from({ length }, (_, index) => from + index);
const topicOf = (index) => `topic-${index % TOPICS}`;
export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const produce = (driver, records) =>
  Promise.all(range(TOPICS).map((topic) => driver.produce(topicOf(topic), Array(PARTITIONS).fill(records))));

export async function seedTopics(driver) {
  for (const topic of range(TOPICS)) await driver.createTopic(topicOf(topic), { partitions: PARTITIONS });
  await produce(driver, RECORDS);
}

/** Each lag from 0 to 100 is about as common, so the short tails that Pollwise looks into are there too. */
const offsetsOf = (group) => range(PARTITIONS).map((partition) => (group * 7 + partition * 13) % (RECORDS + 1));

/** Adds the groups numbered `from` up to `to`. */
export async function seedGroups(driver, from, to) {
  for (let first = from; first < to; first += AT_ONCE) {
    const groups = range(Math.min(AT_ONCE, to - first), first);
    await Promise.all(groups.map((group) => driver.commit(`group-${group}`, topicOf(group), offsetsOf(group))));
  }
}

/** The total lag of the first `groups`, once every partition has `added` more records than it began with. */
export const seededLag = (groups, added = 0) =>
  sum(range(groups).flatMap((group) => offsetsOf(group).map((offset) => RECORDS + added - offset)));
