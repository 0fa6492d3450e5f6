import { concatenated } from '../../program/builtins/lists';
import { mapOf, pairOf, readAs } from '../../program/builtins/maps';
import { argumentOf } from '../../program/interpreter/arguments';
import { callValue } from '../../program/interpreter/calls';
import { callLibrary } from '../../program/libraries/library';
import { marksOf } from '../../program/marks';
import {
  type CallSite,
  constantOf,
  defer,
  force,
  isCallable,
  isNull,
  library,
  list,
  unknown,
  type Value,
  writtenCall,
} from '../../program/values';
import { putPairs } from './collections';
import { awaited, childrenOf, delay, launch, newScope, withTimeout } from './coroutines';
import { CHILDREN, HAND_OVER, NEW_SCOPE, PRESENT } from './hidden';
import { callWithReceiver, receiversAround } from './receivers';

/** The top-level functions of the standard library and of kotlinx.coroutines. */

type Model = (args: Value[], at: CallSite) => Value | undefined;

const each = (names: string, model: Model): [string, Model][] => names.split(' ').map((name) => [name, model]);

function present([value = unknown()]: Value[]): Value {
  const checked = (): Value => (isNull(force(value)) ? unknown() : value);
  return value.kind === 'deferred' ? defer(checked) : checked();
}

const building =
  (make: (at: CallSite) => Value): Model =>
  (args, at) => {
    const [made, block] = [make(at), args.at(-1)];
    if (block) callWithReceiver(block, made, [], at);
    return made;
  };

const runsBlock: Model = (args, at) => {
  const block = args.findLast(isCallable);
  return block && callValue(block, [], at);
};

export const FUNCTIONS = new Map<string, Model>([
  [
    'to',
    ([key = unknown(), value = unknown()], { scope, site }) =>
      pairOf(scope.run, key, readAs(value, writtenCall(site)?.args[1]), site),
  ],
  ...each(`${PRESENT} requireNotNull checkNotNull`, present),
  [HAND_OVER, () => unknown()],
  ...each(
    'listOf setOf arrayOf sequenceOf mutableListOf mutableSetOf arrayListOf hashSetOf listOfNotNull emptyList emptySet emptyArray',
    (args) => concatenated(args.map((arg) => list([arg]))),
  ),
  ...each('mapOf mutableMapOf hashMapOf linkedMapOf emptyMap', (args, at) =>
    putPairs({ ...mapOf(at.scope.run, at.site), lastPut: writtenCall(at.site) }, args, at),
  ),
  ['buildMap', building(({ scope, site }) => mapOf(scope.run, site))],
  ...each(
    'buildList buildSet',
    building(() => list([])),
  ),
  ...each('require check', ([test = unknown()], at) =>
    callLibrary(library('org.springframework.util.Assert'), 'state', [test], at),
  ),
  ['minOf', (args, at) => callLibrary(library('java.lang.Math'), 'min', args, at)],
  ['maxOf', (args, at) => callLibrary(library('java.lang.Math'), 'max', args, at)],
  ...each('println print', (args) => unknown(marksOf(args))),
  ...each('synchronized withLoggingContext', runsBlock),
  ...each(
    'measureTimeMillis measureNanoTime measureTime measureTimedValue',
    (args, at) => runsBlock(args, at) && unknown(),
  ),
  [
    'thread',
    (args, at) => {
      const block = args.findLast(isCallable);
      const waits = constantOf(argumentOf(args, 'start'))?.value === false;
      return block && (waits ? unknown() : callLibrary(library('java.lang.Thread'), 'new', [block], at));
    },
  ],
  [NEW_SCOPE, newScope],
  [CHILDREN, (_, at) => childrenOf(receiversAround(at.scope)[0], at)],
  ...each('launch async', (args, at) => launch(undefined, args, at)),
  ...each('awaitAll joinAll', (args, at) => awaited(list(args), 'awaitAll', at)),
  ...each('withTimeout withTimeoutOrNull', withTimeout),
  ['delay', (args, at) => (args.length === 1 ? delay(args, at) : undefined)],
]);
