import { Run } from '../../program/interpreter/run';
import { originsOf } from '../../program/threads/origins';
import { typeAround } from '../../program/walk';
import { unitOf } from '../../program/written';
import { siteKey } from '../../text/source';
import type { FlowFacts, Membership } from '../facts/flow-facts';
import { instanceIdIn, isAllKnown, serversFrom } from '../membership';
import { conditionOf } from '../spring/membership';
import { confinementOf } from './confinement';
import type { Loop } from './loop';
import { pausingOf } from './pausing';
import { JVM_EXTENSIONS } from '../../workspace/stacks';

const hasMain = (text: string): boolean => /\b(void|fun)\s+main\s*\(/.test(text);

/** The files with a `main` that name its class. A loop that its own `main` runs on no thread has that to itself. */
function programsOf({ run: { application }, call }: Loop): string[] {
  const run = new Run(application);
  const { workspace } = run.program;
  const unit = unitOf(run, call);
  const type = unit.types.find((each) => each.start <= call.start && call.end <= each.end);
  if (!type || application.framework?.manages(run, type)) return [];
  if (hasMain(unit.source.text)) return [originsOf(run, call).length > 0 ? unit.source.path : siteKey(call)];
  const named = new RegExp(`\\b${type.name}\\b`);
  return workspace
    .mentioning(type.name, { extensions: JVM_EXTENSIONS, modules: application.modules })
    .filter((path) => {
      const text = workspace.source(path)?.text ?? '';
      return hasMain(text) && named.test(text);
    });
}

function membershipOf(loop: Loop): Membership {
  const { run, call, client, properties } = loop;
  const [subscribes = [], assigns = []] = ['subscribe', 'assign'].map((method) =>
    client.uses.filter(({ name }) => name === method),
  );
  const type = typeAround(unitOf(run, call), call);
  return {
    joins: subscribes.length > 0 === assigns.length > 0 ? undefined : assigns.length > 0 ? 'assigns' : 'subscribes',
    showsAllTopics: subscribes.length === 1 && isAllKnown(subscribes[0]?.args[0]),
    instanceId: instanceIdIn(properties, () => false),
    madeAt: client.madeBy?.site,
    serversFrom: serversFrom(run, properties),
    condition: type && conditionOf(type),
    programs: () => programsOf(loop),
  };
}

export const flowFacts = (loop: Loop): FlowFacts => ({
  membership: () => membershipOf(loop),
  pausing: pausingOf(loop),
  confinement: confinementOf(loop),
});
