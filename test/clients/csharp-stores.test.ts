import { describe, expect, test } from 'vitest';
import { checkAll, type Files } from '../support/check';
import { worker } from '../support/csharp';

const count = async (rule: string, files: Files) =>
  (await checkAll(files)).findings.filter((each) => each.rule === rule).length;

describe('a unit of work', () => {
  const project = (body: string): Files => ({
    ...worker(`${body}\nconsumer.Commit(result);`, { settings: 'EnableAutoCommit = false,', members: 'Store store;' }),
    'Store.cs': `using Microsoft.EntityFrameworkCore;
namespace Shop;
public class Entry { public int Id { get; set; } public string Text { get; set; } }
public class Order { public string Id { get; set; } }
public class Books : DbContext { public DbSet<Entry> Entries { get; set; } public DbSet<Order> Orders { get; set; } }
public class Store(Books db)
{
    public void Put(Entry entry) => db.Entries.Add(entry);
    public void PutOrder(Order order) => db.Orders.Add(order);
    public bool Knows(string text) => db.Entries.Any(each => each.Text == text);
    public void PutNew(Entry entry) { if (Knows(entry.Text)) return; db.Entries.Add(entry); }
    public Task Finish() => db.SaveChangesAsync();
}`,
  });
  const ENTRY = 'new Entry { Text = result.Message.Value }';

  test.each([
    ['repeats an insert', `store.Put(${ENTRY});`, 1],
    ['is guarded by a check', `if (!store.Knows(result.Message.Value)) store.Put(${ENTRY});`, 0],
    ["is guarded by its helper's check", `store.PutNew(${ENTRY});`, 0],
    [
      "is refused with another row's key",
      `store.Put(${ENTRY});\nstore.PutOrder(new Order { Id = result.Message.Key });`,
      0,
    ],
  ])('%s', async (_, body, found) =>
    expect(await count('missing-idempotency', project(`${body}\nawait store.Finish();`))).toBe(found),
  );
});

test.each([
  ['Twilio.Rest.Api.V2010.Account', '', 'MessageResource.CreateAsync'],
  ['FirebaseAdmin.Messaging', '', 'FirebaseMessaging.DefaultInstance.SendAsync'],
  ['Amazon.SimpleEmail', 'IAmazonSimpleEmailService mail;', 'mail.SendEmailAsync'],
])('a message through %s repeats', async (namespace, members, send) => {
  const body = `await ${send}(result.Message.Value);\nconsumer.Commit(result);`;
  const code = worker(body, { settings: 'EnableAutoCommit = false,', members })['Worker.cs'];
  expect(await count('missing-idempotency', { 'Worker.cs': `using ${namespace};\n${code}` })).toBe(1);
});
