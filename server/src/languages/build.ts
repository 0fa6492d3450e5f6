import type {
  Exit,
  Expr,
  ExprOf,
  Field,
  FunctionDecl,
  Literal,
  ObjectEntry,
  Operator,
  Stmt,
  StmtOf,
  TypeDecl,
  TypeRef,
  Variable,
} from '../program/form';
import type { Site } from '../text/source';

// Constructors of the common form. Each copies its site, so that the form keeps no syntax node alive, and does so
// without a spread, which is several times slower.

export const site = ({ source, start, end }: Site): Site => ({ source, start, end });

export const span = ({ source, start }: Site, { end }: Site): Site => ({ source, start, end });

export const endOf = ({ source, end }: Site): Site => ({ source, start: end, end });

export const typeRef = (name: string, args: TypeRef[] = []): TypeRef => ({ name, args });

export function literal({ source, start, end }: Site, value: Literal): Expr {
  return { source, start, end, kind: 'literal', value };
}

export function name({ source, start, end }: Site, name: string): Expr {
  return { source, start, end, kind: 'name', name };
}

export function self({ source, start, end }: Site, kind: 'this' | 'super' = 'this'): Expr {
  return { source, start, end, kind };
}

export function member({ source, start, end }: Site, object: Expr, name: string, nameSite: Site): Expr {
  return { source, start, end, kind: 'member', object, name, nameSite: site(nameSite) };
}

export function index({ source, start, end }: Site, object: Expr, index: Expr): Expr {
  return { source, start, end, kind: 'index', object, index };
}

export function call({ source, start, end }: Site, callee: Expr, args: Expr[], argsSite: Site): Expr {
  return { source, start, end, kind: 'call', callee, args, argsSite: site(argsSite) };
}

/** A call that the syntax implies. */
export const methodCall = (at: Site, object: Expr, name: string, ...args: Expr[]): Expr =>
  call(at, member(at, object, name, at), args, at);

export function construct({ source, start, end }: Site, callee: Expr, args: Expr[], argsSite: Site): ExprOf<'new'> {
  return { source, start, end, kind: 'new', callee, args, argsSite: site(argsSite) };
}

export function closure(fn: FunctionDecl): Expr {
  return { source: fn.source, start: fn.start, end: fn.end, kind: 'closure', fn };
}

export function typeValue(type: TypeDecl): Expr {
  return { source: type.source, start: type.start, end: type.end, kind: 'type', type };
}

export function operator({ source, start, end }: Site, operator: Operator, operands: Expr[]): Expr {
  return { source, start, end, kind: 'operator', operator, operands };
}

export function assign({ source, start, end }: Site, target: Expr, value: Expr): ExprOf<'assign'> {
  return { source, start, end, kind: 'assign', target, value };
}

export function cast({ source, start, end }: Site, type: TypeRef | undefined, value: Expr): Expr {
  return type ? { source, start, end, kind: 'cast', type, value } : value;
}

export function list({ source, start, end }: Site, items: Expr[]): Expr {
  return { source, start, end, kind: 'list', items };
}

export function object({ source, start, end }: Site, entries: ObjectEntry[]): Expr {
  return { source, start, end, kind: 'object', entries };
}

/** A call's arguments, with those that are given by name as one object at their end. */
export function withNamed(args: Expr[], named: ObjectEntry[]): Expr[] {
  const [first, last] = [named[0], named.at(-1)];
  if (!first || !last) return args;
  return [
    ...args,
    { source: first.source, start: first.start, end: last.end, kind: 'object', entries: named, named: true },
  ];
}

/** One of the results in a tuple, as `a, b = f()` takes them. */
export function resultAt(at: Site, tuple: Expr, position: number): Expr {
  return {
    source: at.source,
    start: at.start,
    end: at.end,
    kind: 'index',
    object: tuple,
    index: literal(at, position),
    unpacks: true,
  };
}

export function entry({ source, start, end }: Site, key: Expr | undefined, value: Expr): ObjectEntry {
  return { source, start, end, key, value };
}

export function statements({ source, start, end }: Site, body: Stmt[]): Expr {
  return { source, start, end, kind: 'statements', body };
}

export function opaque({ source, start, end }: Site, parts: Expr[] = []): Expr {
  return { source, start, end, kind: 'opaque', parts };
}

export function variable({ source, start, end }: Site, name: string, type?: TypeRef, init?: Expr): Variable {
  return { source, start, end, name, type, annotations: [], init };
}

export function field(variable: Variable, isStatic: boolean, final: boolean): Field {
  const { source, start, end, name, type, annotations, init } = variable;
  return { source, start, end, name, type, annotations, init, static: isStatic, final };
}

export function declare({ source, start, end }: Site, variable: Variable): Stmt {
  return { source, start, end, kind: 'declare', variable };
}

export function evaluate({ source, start, end }: Site, value: Expr): Stmt {
  return { source, start, end, kind: 'evaluate', value };
}

export function block({ source, start, end }: Site, body: Stmt[]): Stmt {
  return { source, start, end, kind: 'block', body };
}

export function ifThen({ source, start, end }: Site, test: Expr, then: Stmt[], otherwise: Stmt[] = []): Stmt {
  return { source, start, end, kind: 'if', test, then, otherwise };
}

export function loop({ source, start, end }: Site, test: Expr | undefined, step: Expr[], body: Stmt[]): StmtOf<'loop'> {
  return { source, start, end, kind: 'loop', test, testFirst: true, step, body };
}

export function exit({ source, start, end }: Site, how: Exit, value?: Expr): Stmt {
  return { source, start, end, kind: 'exit', how, value };
}

/** `this.name = name` */
export function storeInField(at: Site, fieldName: string): Stmt {
  return evaluate(at, assign(at, member(at, self(at), fieldName, at), name(at, fieldName)));
}

/** A plain function without parameters or body, for the caller to fill in. */
export function functionDecl({ source, start, end }: Site, name: string, nameSite: Site): FunctionDecl {
  return {
    source,
    start,
    end,
    name,
    nameSite: site(nameSite),
    kind: 'function',
    params: [],
    variadic: false,
    returns: undefined,
    throws: [],
    annotations: [],
    static: false,
    private: false,
    async: false,
    body: undefined,
    bodyStart: end,
    owner: undefined,
  };
}

/** A type without members, for the caller to fill in. */
export function typeDecl({ source, start, end }: Site, kind: TypeDecl['kind'], name: string, nameSite: Site): TypeDecl {
  return {
    source,
    start,
    end,
    name,
    nameSite: site(nameSite),
    kind,
    abstract: kind === 'interface',
    supertypes: [],
    annotations: [],
    fields: [],
    methods: [],
    types: [],
    outer: undefined,
  };
}

export function addMethod(owner: TypeDecl, method: FunctionDecl): FunctionDecl {
  method.owner = owner;
  owner.methods.push(method);
  return method;
}

export function addSynthetic(owner: TypeDecl, at: Site, name: string, params: Variable[], body: Stmt[]): FunctionDecl {
  const method = addMethod(owner, functionDecl(at, name, at));
  method.params = params;
  method.body = body;
  method.bodyStart = at.start;
  method.synthetic = true;
  return method;
}

export function addInitializer(owner: TypeDecl, at: Site, isStatic: boolean, body: Stmt[]): void {
  const initializer = addMethod(owner, functionDecl(at, '', { ...site(at), end: at.start }));
  Object.assign(initializer, { kind: 'initializer', static: isStatic, body, bodyStart: at.start });
}
