import type { CallExpr, Unit } from '../../program/form';
import { functionAround, isStatement, mentionsIn, type Node, nodesAround, nodesIn } from '../../program/walk';
import { calledName, holderOf, isCall, receiverOf, unitOf, variableAt } from '../../program/written';
import { scopeAt } from '../../program/interpreter/modules';
import { contains, textOf } from '../../text/source';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import type { Remedy } from '../consumer';
import type { CommitFacts, Duty } from '../facts/commit-facts';
import { AT_NEXT_POLL, AUTO_COMMIT, consumerCommitAt, flagIn } from '../jvm-commits';
import { fileMentions, isThrowaway, textsWith } from '../mentions';
import { entryOf } from '../settings';
import { runsOn } from '../loops/poll-loop';
import type { Loop } from './loop';

const IN_SYNC = ['commitSync', 'sendOffsetsToTransaction'];
const SEEKS = ['seek', 'seekToBeginning', 'seekToEnd'];

/** Whether code in other files can get at the client. */
function isShared({ run, call, polling }: Loop): boolean {
  const variable = variableAt(run, receiverOf(call));
  if (!variable || polling.fn.source !== call.source) return true;
  const unit = unitOf(run, call);
  const isHidden = !('static' in variable) || /\bprivate\b/.test(textOf(call.source.lineAt(variable.start)));
  const escapes = mentionsIn(unit, variable.name).some((mention) => {
    const outer = nodesAround(unit, mention).findLast((node) => node !== mention && contains(node, mention));
    if (outer?.kind === 'assign') return !isCall(outer.value);
    return outer?.kind !== 'member' && outer?.kind !== 'reference' && outer?.kind !== 'operator';
  });
  return !isHidden || escapes || functionAround(unit, call).params.includes(variable);
}

/** Whether one of these methods may be called on the client. Other files count if their text passes a test. */
function mayCall(loop: Loop, names: string[], counts = /./): boolean {
  const { run, call } = loop;
  const isElsewhere = (name: string): boolean =>
    textsWith(run, name, JVM_EXTENSIONS).some((text) => text !== call.source.text && counts.test(text));
  return fileMentions(run, call, names) || (isShared(loop) && names.some(isElsewhere));
}

/** After the last statement beside the poll that uses its records. */
function commitEachPoll({ run, call }: Loop): Remedy[] {
  const { unit, language } = scopeAt(run, call);
  const statements = nodesAround(unit, call).filter(isStatement);
  const [own, outer] = [statements.at(-1), statements.at(-2)];
  const records = holderOf(run, call)?.name;
  const uses = (outer && 'body' in outer ? outer.body : []).filter(
    (stmt) => stmt === own || nodesIn([stmt]).some((node) => node.kind === 'name' && node.name === records),
  );
  const [last, client] = [uses.at(-1), receiverOf(call)];
  if (!last || !client || last.kind === 'declare' || last.kind === 'exit' || !variableAt(run, client)) return [];
  const edits = [language.writer.statementAfter(last, `${textOf(client)}.commitSync()`)];
  return [{ title: 'Commit each poll once its records are handled', keepsBehaviour: false, edits }];
}

const dutyOf = (loop: Loop): Duty => ({
  because: `${AUTO_COMMIT} is false, and nothing calls commitSync or commitAsync`,
  otherwise: 'each restart or rebalance starts again from auto.offset.reset, which repeats or skips records',
  advice: "Commit once a poll's records are handled.",
  mayBeDone: () => !runsOn(loop) || mayCall(loop, [...IN_SYNC, 'commitAsync']),
  remedies: () => commitEachPoll(loop),
});

/** A `commitSync()` that a `finally` around the poll loop makes whatever happened. */
function closingCommit(unit: Unit, poll: CallExpr): CallExpr | undefined {
  if (!unit.source.text.includes('finally')) return undefined;
  const enclosing = nodesAround(unit, poll);
  const loop = enclosing.findLast(({ kind }) => kind === 'loop');
  const last = enclosing.flatMap((node) => (node.kind === 'try' && loop && contains(node, loop) ? node.finally : []));
  return last
    .flatMap((stmt) => (stmt.kind === 'try' ? stmt.body : stmt))
    .flatMap((stmt) => (stmt.kind === 'evaluate' && isCall(stmt.value) ? stmt.value : []))
    .find((call) => calledName(call) === 'commitSync' && call.args.length === 0);
}

/** Whether each commit of its file is under an `if` about auto-commit, and so says nothing of that setting. */
function commitsOnlyIfAsked({ run, call }: Loop): boolean {
  const unit = unitOf(run, call);
  const commits = [...IN_SYNC, 'commitAsync'].flatMap((name) => mentionsIn(unit, name));
  const asks = (node: Node): boolean => node.kind === 'if' && /auto_?commit/i.test(textOf(node.test));
  return commits.length > 0 && commits.every((commit) => nodesAround(unit, commit).some(asks));
}

export function commitFacts(loop: Loop): CommitFacts {
  const { run, call, properties, client } = loop;
  const group = entryOf(properties, 'group.id');
  const hasGroup = properties.openedAt !== undefined || group !== undefined;
  const auto = flagIn(properties, AUTO_COMMIT, hasGroup, 'kafka-clients');
  const byCall = auto.value === false ? ({ on: 'call', duty: dutyOf(loop) } as const) : undefined;
  const standsAlone = !hasGroup || client.uses.some(({ name }) => name === 'assign');
  return {
    offsets: {
      advance: auto.value ? AT_NEXT_POLL : byCall,
      settings: [auto],
      assumed: auto.assumed,
      commitAt: consumerCommitAt,
      standsAlone,
      keepsOwnPlace: () =>
        standsAlone || isThrowaway(group) || mayCall(loop, [...SEEKS, 'assign'], /onPartitionsAssigned/),
      mentionsCommit: () => !commitsOnlyIfAsked(loop) && mayCall(loop, [...IN_SYNC, 'commitAsync']),
      mayCommitInSync: () => mayCall(loop, IN_SYNC),
      closingCommit: () => closingCommit(unitOf(run, call), call),
    },
  };
}
