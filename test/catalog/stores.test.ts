import { expect, it } from 'vitest';
import { about, checkAll } from '../support/check';
import { worker } from '../support/csharp';
import { kafkaGo } from '../support/go';
import { kafkaJsHandler } from '../support/projects';

const { expectMarked } = about('auto-commit-loss');
const LOST = '//! auto-commit-loss';

const NEO4J = "import neo from 'neo4j-driver'; const db = neo.driver('bolt://a').session();";
const COUCHBASE =
  "import * as cb from 'couchbase'; const db = (await cb.connect('a')).bucket('b').defaultCollection();";
const MIKRO = "import { MikroORM } from '@mikro-orm/core'; const db = (await MikroORM.init()).em;";

it.each([
  [`db.run('merge', { a: message.value }); ${LOST}`, NEO4J],
  ["const tx = db.beginTransaction(); tx.run('merge', { a: message.value }); await tx.commit();", NEO4J],
  [`db.upsert('k', message.value); ${LOST}`, COUCHBASE],
  ["const change = cb.MutateInSpec.upsert('a', message.value); await db.mutateIn('k', [change]);", COUCHBASE],
  [`db.upsert('A', { a: message.value }); ${LOST}`, MIKRO],
  ["const query = db.createQueryBuilder('A'); query.insert({ a: message.value }); await query.execute();", MIKRO],
])('only a write that is sent can be lost: %s', (line, top) => expectMarked(kafkaJsHandler(line, { top })));

it("a lost write to .NET's cache is no lost record", () =>
  expectMarked(
    worker('await cache.SetStringAsync("a", result.Message.Value);', {
      members: 'Microsoft.Extensions.Caching.Distributed.IDistributedCache cache;',
    }),
  ));

it.each([
  ['Index().BodyJson(m.Value)', ['swallowed-failure']],
  ['Search("a").Query(m.Key)', []],
])("a logged failure of Elasticsearch's %s gives %j", async (request, rules) => {
  const files = kafkaGo(
    `if _, err := es.${request}.Do(ctx); err != nil {\nlog.Print(err)\n}\nr.CommitMessages(ctx, m)`,
    {
      rest: 'var es *elastic.Client',
    },
  );
  const code = files['main.go'].replace('import (', 'import (\n\t"github.com/olivere/elastic/v7"');
  const { findings } = await checkAll({ ...files, 'main.go': code });
  expect(findings.map(({ rule }) => rule)).toEqual(rules);
});
