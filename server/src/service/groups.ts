import type { Member } from '../analysis/groups/members';
import { clustersIn } from '../clients/addresses';
import type { Consumer, Project } from '../clients/consumer';
import type { Unit } from '../program/form';
import { groupRules } from '../rules/flow';
import { groupBy } from '../text/group';
import { perNode } from '../text/once';
import { siteKey } from '../text/source';
import { sameItems, tracked, trackedValue } from '../workspace/memo';
import { type Checked, findingsOf } from './check';
import { Failures } from './failures';
import type { SkippedFile } from './report';

type Find = (unit: Unit, project: Project) => Consumer[][];

const underProfile = (variants: readonly Consumer[], profile: string | undefined): Consumer | undefined =>
  variants.find((each) => each.profile === profile) ?? variants.find((each) => each.profile === undefined);

/** Finds the consumers again, so that the files which give their addresses are read for the group's findings alone. */
function serversBy(find: Find, project: Project): (consumer: Consumer, profile: string | undefined) => string[] {
  const foundIn = perNode((unit: Unit) =>
    tracked((deployment: Consumer['deployment']) => find(unit, { ...project, deployment, wantsAddresses: true })),
  );
  return ({ site, group, deployment }, profile) => {
    const unit = project.program.unitAt(site);
    return (unit ? foundIn(unit)(deployment) : [])
      .flatMap((variants) => underProfile(variants, profile) ?? [])
      .filter((each) => siteKey(each.site) === siteKey(site) && each.group.value === group.value)
      .flatMap(({ addresses }) => clustersIn(addresses).flat());
  };
}

/** The findings of the rules that compare a group's members. An edit redoes only the groups whose members it redid. */
export function groupFindings(
  checked: () => readonly Checked[],
  project: () => Project,
  find: Find,
): () => { findings: Checked['findings']; failures: SkippedFile[] }[] {
  const everyConsumer = (): Consumer[] => checked().flatMap(({ variants }) => variants);
  const groups = trackedValue(() =>
    groupBy(
      checked().flatMap((each) =>
        [...new Set(each.variants.map(({ group }) => group.value))].map((id) => ({ id, each })),
      ),
      ({ id }) => id,
    ),
  );
  const checkedIn = tracked((id: string) => (groups().get(id) ?? []).map(({ each }) => each), sameItems);
  const findingsIn = tracked((id: string) => {
    const all = checkedIn(id);
    const failures = new Failures();
    const path = all[0]?.consumer.site.source.path ?? '';
    const serversOf = serversBy(find, project());
    const rules = groupRules.filter(({ name }) => project().settings.rules.get(name) !== 'off');
    const profiles = new Set([undefined, ...all.flatMap(({ variants }) => variants.map(({ profile }) => profile))]);
    const problems = [...profiles].flatMap((profile) => {
      const members = all.flatMap(({ variants }): Member[] => {
        const consumer = underProfile(variants, profile);
        return consumer?.group.value === id ? [{ consumer, servers: () => serversOf(consumer, profile) }] : [];
      });
      return rules.flatMap((rule) =>
        failures
          .attempt(
            path,
            () => `${rule.name}, for its group`,
            () => rule.check(members),
          )
          .map(({ member: { consumer }, problem }) => ({
            variant: consumer,
            found: {
              rule: rule.name,
              problem,
              consumer: consumer.profile === profile ? consumer : { ...consumer, profile },
            },
          })),
      );
    });
    const findings = all.flatMap((each) => {
      const own = problems.filter(({ variant }) => each.variants.includes(variant)).map(({ found }) => found);
      return findingsOf(own, each, project(), everyConsumer);
    });
    return { findings, failures: failures.all };
  });
  return () => [...groups()].flatMap(([id, { length }]) => (length > 1 ? findingsIn(id) : []));
}
