import { environment as variables } from '../../program/builtins/intrinsics';
import type { Literal, TypeDecl } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import { calculate, concatenate, orElse } from '../../program/interpreter/operators';
import type { Run } from '../../program/interpreter/run';
import { sharedInstance } from '../../program/objects/instances';
import { callMethod, itemOf, memberOf } from '../../program/objects/members';
import { resolveType } from '../../program/objects/types';
import { assume, type CallSite, type Constant, force, unknown, type Value } from '../../program/values';
import { typeAround } from '../../program/walk';
import { capitalised } from '../../text/names';
import type { Site } from '../../text/source';
import { beanNamed, componentNamed, valueOfBean } from './beans';
import type { Environment } from './environment';

/** The SpEL that settings use: literals, arithmetic, `?:`, and paths from a bean, a class or the environment. */

const MAX_LENGTH = 1000;
const TOKEN = /'[^']*'|T\([\w.$]+\)|@?\w+|\?[:.]|\S/g;
const TEMPLATE = /#\{((?:'[^']*'|[^'}])*)\}/;
const KEYWORDS = new Map<string, Literal>([
  ['null', null],
  ['true', true],
  ['false', false],
]);

/** For each class that declares listeners, the bean that `__listener` stands for in this run. */
export const listenerBeans = (run: Run): Map<TypeDecl, TypeDecl> => run.table(listenerBeans);

class Expression {
  /** The next is the last. */
  readonly #tokens: string[];

  /** Literals take their site, and what they rest on, from `origin`. */
  constructor(
    text: string,
    private readonly origin: Constant,
    private readonly environment: Environment,
    private readonly at: CallSite,
  ) {
    this.#tokens = (text.match(TOKEN) ?? []).reverse();
  }

  evaluate(): Value {
    const value = this.#whole();
    return this.#tokens.length === 0 ? value : unknown();
  }

  #take<Token extends string>(...wanted: Token[]): Token | undefined {
    const token = wanted.find((each) => each === this.#tokens.at(-1));
    if (token) this.#tokens.pop();
    return token;
  }

  #whole(): Value {
    const value = this.#operations(['+', '-'], () => this.#operations(['*', '/'], () => this.#path()));
    if (!this.#take('?:')) return value;
    const fallback = this.#whole();
    return orElse(this.at.scope, value, this.at.site, () => fallback);
  }

  #operations(operators: ('+' | '-' | '*' | '/')[], operand: () => Value): Value {
    let value = operand();
    for (let operator; (operator = this.#take(...operators));)
      value = calculate(this.at.scope, operator, force(value), force(operand()), this.at.site);
    return value;
  }

  #listUpTo(closer: string): Value[] {
    const values: Value[] = [];
    while (this.#tokens.length > 0 && !this.#take(closer)) {
      values.push(this.#whole());
      this.#take(',');
    }
    return values;
  }

  #path(): Value {
    const root = this.#tokens.pop() ?? '';
    let value = this.#root(root);
    if (value.kind === 'unknown') value = this.#boundByLibrary(root) ?? value;
    for (let step; (step = this.#take('.', '?.', '['));) {
      value =
        step === '['
          ? itemOf(value, this.#listUpTo(']')[0] ?? unknown(), this.at)
          : this.#member(value, this.#tokens.pop() ?? '');
    }
    return value;
  }

  /** `kafkaProperties.consumer.groupId`, where a library declares the bean and just one key ends in `kafka.consumer.group-id`. */
  #boundByLibrary(bean: string): Value | undefined {
    const path = /^@?(\w+)Properties((?:\.\w+)+)$/.exec(bean + this.#tokens.toReversed().join(''));
    if (!path) return undefined;
    const letters = (key: string): string => `.${key}`.replace(/[-_]/g, '').toLowerCase();
    const ending = letters(path.slice(1).join(''));
    const keys = this.environment.config.documents.flatMap(({ entries }) => entries.map(({ key }) => key));
    const [key, another] = new Set(keys.filter((each) => letters(each).endsWith(ending)));
    const value = key === undefined || another !== undefined ? undefined : this.environment.get(key);
    if (value) this.#tokens.length = 0;
    return value && assume(value, bean.replace('@', ''));
  }

  #member(object: Value, name: string): Value {
    if (this.#take('(')) return callMethod(object, name, this.#listUpTo(')'), this.at);
    const field = force(memberOf(object, name, this.at));
    return field.kind === 'unknown' ? callMethod(object, `get${capitalised(name)}`, [], this.at) : field;
  }

  #root(token: string): Value {
    const literal = (value: Literal): Constant => ({ ...this.origin, value, derived: true });
    const keyword = KEYWORDS.get(token);
    if (keyword !== undefined) return literal(keyword);
    if (token.startsWith("'")) return literal(token.slice(1, -1));
    if (/^\d+$/.test(token)) return literal(Number(token));
    if (token === '(') return this.#listUpTo(')')[0] ?? unknown();
    if (token.startsWith('T('))
      return resolveType({ ref: { name: token.slice(2, -1), args: [] }, scope: this.at.scope });
    return /^@?\w/.test(token) ? this.#bean(token.replace('@', '')) : unknown();
  }

  #bean(name: string): Value {
    const { run, unit } = this.at.scope;
    if (name === 'environment') return this.environment.asMap(run, this.at.site);
    if (name === 'systemEnvironment' || name === 'systemProperties') return variables(this.at);
    const around = name === '__listener' ? typeAround(unit, this.at.site) : undefined;
    const type = around ? (listenerBeans(run).get(around) ?? around) : componentNamed(run, name);
    if (type) return sharedInstance(run, type);
    const method = beanNamed(run, this.environment, name);
    return (method && valueOfBean(run, method)) ?? unknown();
  }
}

/** Fills in each `#{…}` of a text that is written, or named by a placeholder, at `site`. */
export function evaluateSpel(run: Run, environment: Environment, text: Constant, site: Site): Value {
  const template = String(text.value).trim();
  if (template.length > MAX_LENGTH) return unknown();
  const at = { scope: scopeAt(run, site), site };
  const parts = template.split(TEMPLATE).flatMap((part, i): Value | [] => {
    if (i % 2 === 1) return new Expression(part, text, environment, at).evaluate();
    if (part.includes('#{')) return unknown();
    return part === '' ? [] : { ...text, value: part, derived: true };
  });
  return parts.length === 1 && parts[0] ? parts[0] : concatenate(parts, site);
}
