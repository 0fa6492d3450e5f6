import type { CallExpr, Expr, TypeDecl } from '../../program/form';
import { evaluate } from '../../program/interpreter/expressions';
import { scopeAt } from '../../program/interpreter/modules';
import { perRun, type Run } from '../../program/interpreter/run';
import { objectOf, typed } from '../../program/objects/typed';
import { force, stringOf, unknown, type Value } from '../../program/values';
import { nodesIn } from '../../program/walk';
import { calledName, isCall, receiverOf, variableAt } from '../../program/written';
import { textOf } from '../../text/source';
import type { Module } from '../../workspace/modules';
import { SOURCES } from '../../workspace/stacks';

/** The calls that fill a struct from a config file or the environment, and the struct that each is given. */

interface Decoder {
  /** Part of its import path. */
  library: string;
  calls: RegExp;
  /** The tags that name a field's key in a file, if it reads one. */
  tags?: string[];
  /** It makes a variable's name from the names of the fields on the way. */
  derivesNames?: true;
  /** It decodes any data, so only a file about settings counts. */
  isGeneral?: true;
}

const DECODERS: Decoder[] = [
  { library: 'spf13/viper', calls: /(?<!json|yaml|proto)\.Unmarshal(Key|Exact)?$/, tags: ['mapstructure'] },
  { library: 'knadh/koanf', calls: /(?<!json|yaml|proto)\.Unmarshal$/, tags: ['koanf'] },
  { library: 'ilyakaznacheev/cleanenv', calls: /^cleanenv\.ReadConfig$/, tags: ['yaml', 'toml', 'json'] },
  { library: 'ilyakaznacheev/cleanenv', calls: /^cleanenv\.ReadEnv$/ },
  { library: 'kelseyhightower/envconfig', calls: /^envconfig\.(Must)?Process$/, derivesNames: true },
  { library: 'sethvargo/go-envconfig', calls: /^envconfig\.(Must)?Process$/ },
  { library: 'caarlos0/env', calls: /^env\.Parse$/ },
  { library: 'go-zero/core/conf', calls: /^conf\.(Must)?Load$/, tags: ['json'] },
  { library: 'yaml', calls: /^yaml\.Unmarshal(Strict)?$|\.Decode$/, tags: ['yaml'], isGeneral: true },
  { library: 'toml"', calls: /^toml\.(Unmarshal|Decode(File)?)$/, tags: ['toml'], isGeneral: true },
];

export interface Decoding extends Pick<Decoder, 'tags' | 'derivesNames'> {
  call: CallExpr;
  type: TypeDecl;
  /** The key under which the struct stands in the file, or the prefix of its variables. */
  under: string;
}

/** Only literals and what a package declares are in sight. */
export const valueInFile = (run: Run, expr: Expr | undefined): Value =>
  expr ? force(run.quietly(() => evaluate(scopeAt(run, expr), expr))) : unknown();

/** The struct that an expression is, or points to, by its declaration. */
function structAt(run: Run, expr: Expr): TypeDecl | undefined {
  const variable = variableAt(run, expr);
  const maker = isCall(variable?.init) ? force(valueInFile(run, variable.init.callee)) : undefined;
  if (maker?.kind === 'type') return maker.type;
  const [ref, at] = maker?.kind === 'function' ? [maker.fn.returns, maker.fn] : [variable?.type, variable];
  const object = objectOf(at ? typed(unknown(), ref, scopeAt(run, at)) : valueInFile(run, expr));
  return object.kind === 'instance' && object.type.kind === 'class' ? object.type : undefined;
}

function decodingAt(run: Run, call: CallExpr, decoder: Decoder): Decoding[] {
  const name = `${textOf(receiverOf(call) ?? call).slice(-40)}.${calledName(call)}`;
  if (!decoder.calls.test(name)) return [];
  const [first, second] = call.args;
  const isKeyed = decoder.derivesNames ?? (name.endsWith('Key') || decoder.library.endsWith('koanf'));
  const under = isKeyed ? stringOf(valueInFile(run, first)) : '';
  const type = (second && structAt(run, second)) ?? (first && structAt(run, first));
  return type && under !== undefined ? [{ ...decoder, call, type, under }] : [];
}

function findDecodings(run: Run, other: Module | undefined): Decoding[] {
  const { program } = run.application;
  const modules = other ? [other] : run.application.modules;
  return DECODERS.flatMap((decoder) =>
    program.workspace
      .mentioning(decoder.library, { extensions: SOURCES.go.extensions, modules })
      .filter((path) => !decoder.isGeneral || /conf|setting|main\.go$/i.test(path.split('/').slice(-2).join('/')))
      .filter((path) =>
        /Unmarshal|Decode|cleanenv\.|envconfig\.|env\.Parse|conf\.\w*Load/.test(
          program.workspace.source(path)?.text ?? '',
        ),
      )
      .flatMap((path) => nodesIn(program.unit(path)?.main.body ?? []))
      .flatMap((node) => (node.kind === 'call' ? decodingAt(run, node, decoder) : [])),
  );
}

const decodingsWith = perRun(findDecodings, () => []);

/** Those of the application, and of the module that declares a struct. */
export const decodingsIn = (run: Run, { source }: TypeDecl): Decoding[] => {
  const { program, modules } = run.application;
  const own = program.moduleOf(source.path);
  return decodingsWith(run, modules.includes(own) ? undefined : own);
};
