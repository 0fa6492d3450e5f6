import type { Site, Source } from '../text/source';

/**
 * The common form: what every language is lowered to. It keeps what bears on values, calls and control flow, and
 * nothing of a language's syntax but positions.
 */

export interface Unit {
  source: Source;
  /** The package that the file declares, in languages that have them. */
  namespace?: string;
  imports: Import[];
  exports: Export[];
  /** Types declared at the top level. */
  types: TypeDecl[];
  /** The file's top-level statements, as a function without parameters. */
  main: FunctionDecl;
  comments: Site[];
}

export interface Import extends Site {
  /** A module specifier, a package, or (for a static import) a type's qualified name. */
  from: string;
  /** What is taken from it: a name, `default`, or `*` for the whole. */
  name: string;
  /** The name that it has in this file. Absent where all of its names enter the scope. */
  local?: string;
}

/** `export { local as name } from`. `name` and `local` are `*` for a whole module. */
export interface Export {
  name: string;
  local: string;
  from?: string;
}

export interface TypeRef {
  /** As written, dotted, without type arguments. An array is `[]`, with its element type as the argument. */
  name: string;
  args: TypeRef[];
}

export interface Annotation extends Site {
  /** As written, dotted, without the `@`. */
  name: string;
  nameSite: Site;
  /** An unnamed element is called `value`. */
  elements: Map<string, Expr>;
}

export interface TypeDecl extends Site {
  name: string;
  nameSite: Site;
  kind: 'class' | 'interface' | 'enum' | 'record' | 'annotation';
  abstract: boolean;
  /** The superclass first, if any. */
  supertypes: TypeRef[];
  annotations: Annotation[];
  fields: Field[];
  methods: FunctionDecl[];
  types: TypeDecl[];
  outer?: TypeDecl;
  /** Its static members are the file's own functions and variables, which code uses without naming it. */
  standsForFile?: true;
}

export interface Variable extends Site {
  name: string;
  type?: TypeRef;
  annotations: Annotation[];
  init?: Expr;
  /** Of a parameter: it collects the `rest` of the positional arguments, or the `named` ones that no other takes. */
  collects?: 'rest' | 'named';
}

export interface Field extends Variable {
  static: boolean;
  final: boolean;
}

export interface FunctionDecl extends Site {
  /** Empty for a closure that nothing names. */
  name: string;
  nameSite: Site;
  /** An initializer is a block that runs when its type (if static) or an instance is made. */
  kind: 'function' | 'constructor' | 'initializer' | 'getter';
  params: Variable[];
  /** The last parameter collects the remaining arguments. */
  variadic: boolean;
  returns?: TypeRef;
  throws: TypeRef[];
  annotations: Annotation[];
  static: boolean;
  private: boolean;
  async: boolean;
  /** Its callers wait for it as for any other, but it may give up its thread meanwhile. */
  suspending?: true;
  /** It may be called as a method of its first argument, without its class's name. */
  extension?: true;
  /** A closure written after a call's brackets, which is for the last parameter. */
  trailing?: true;
  /** Its body runs when its result is iterated, and hands over each item by calling `YIELD`. */
  generator?: true;
  /** Absent where the function is only declared. */
  body?: Stmt[];
  /** Present where the body is parsed only when it is first read. A search of many functions asks this first. */
  deferred?: Deferred;
  /** Where the body begins; the function's end if it has none. */
  bodyStart: number;
  /** The type of which this is a member. Closures have none. */
  owner?: TypeDecl;
  /** The name of the type of its first parameter, where that makes it a method of that type. */
  receiver?: string;
  /** Written by the lowering for the language or for Lombok, not by the user. */
  synthetic?: true;
}

/** What the text of a body tells. Such a body declares no type, not even an anonymous one. */
export interface Deferred {
  /** If not, nothing in it has this name. */
  spells(name: string): boolean;
  mayAssign(name: string): boolean;
}

/** The name by which a generator's body knows the loop that takes its items. */
export const YIELD = '%yield';

export type Literal = string | number | boolean | null;

export type Expr = Site &
  (
    | { kind: 'literal'; value: Literal }
    | { kind: 'name'; name: string }
    | { kind: 'this' }
    | { kind: 'super' }
    | { kind: 'member'; object: Expr; name: string; nameSite: Site }
    /** It `unpacks` one of several results. A library's call is taken to give the first of them. */
    | { kind: 'index'; object: Expr; index: Expr; unpacks?: true }
    /** `argsSite` includes the parentheses. A `safe` call is not made where its receiver is null. */
    | { kind: 'call'; callee: Expr; args: Expr[]; argsSite: Site; typeArgs?: TypeRef[]; safe?: true }
    /** `body` is an anonymous subclass. The entries of `fields`, an object, are stored in it once it is made. */
    | { kind: 'new'; callee: Expr; args: Expr[]; argsSite: Site; body?: TypeDecl; fields?: Expr }
    | { kind: 'closure'; fn: FunctionDecl }
    /** A method used as a value, `object::name`. */
    | { kind: 'reference'; object: Expr; name: string; nameSite: Site }
    /** A class used as a value, or declared inside a function. */
    | { kind: 'type'; type: TypeDecl }
    /** Another module, loaded by an expression. */
    | { kind: 'module'; from: string }
    | { kind: 'operator'; operator: Operator; operands: Expr[] }
    | { kind: 'conditional'; test: Expr; then: Expr; otherwise: Expr }
    /** `yieldsOld` marks a postfix step, whose value is the target's before the assignment. */
    | { kind: 'assign'; target: Expr; value: Expr; yieldsOld?: true }
    | { kind: 'await'; value: Expr }
    | { kind: 'cast'; type: TypeRef; value: Expr }
    /** A tuple too. */
    | { kind: 'list'; items: Expr[] }
    | { kind: 'spread'; value: Expr }
    /** A call's `named` arguments stand together as one object, the last argument. */
    | { kind: 'object'; entries: ObjectEntry[]; named?: true }
    /** Statements in the place of a value, which is unknown without a `result`. That sees their variables. */
    | { kind: 'statements'; body: Stmt[]; result?: Expr }
    /** Anything else: its parts are evaluated, and its value is unknown. */
    | { kind: 'opaque'; parts: Expr[] }
  );

/** `concat` joins any number of operands as text; `negate` and `!` take one operand; the rest take two. */
export type Operator =
  | ('+' | '-' | '*' | '/' | '%' | '**' | '<<' | 'negate' | 'concat')
  | ('==' | '!=' | '<' | '<=' | '>' | '>=')
  | ('!' | '&&' | '||' | '??');

/** An entry without a key spreads its value. */
export interface ObjectEntry extends Site {
  key?: Expr;
  value: Expr;
}

export type Stmt = Site &
  (
    | { kind: 'declare'; variable: Variable }
    | { kind: 'evaluate'; value: Expr }
    | { kind: 'block'; body: Stmt[] }
    | { kind: 'if'; test: Expr; then: Stmt[]; otherwise: Stmt[] }
    /** A `break` in a case leaves the switch. The default case has no labels. */
    | { kind: 'switch'; subject: Expr; cases: { labels: Expr[]; body: Stmt[] }[] }
    /** `testFirst` is false for do-while. A loop without a test ends only by an exit. */
    | { kind: 'loop'; test?: Expr; testFirst: boolean; step: Expr[]; body: Stmt[] }
    | { kind: 'each'; variable: Variable; iterable: Expr; body: Stmt[] }
    | { kind: 'try'; body: Stmt[]; catches: Catch[]; finally: Stmt[] }
    | { kind: 'exit'; how: Exit; value?: Expr }
  );

export type Exit = 'return' | 'throw' | 'break' | 'continue';

export interface Catch extends Site {
  /** Empty where it catches everything. */
  types: TypeRef[];
  name?: string;
  body: Stmt[];
}

export type ExprOf<Kind extends Expr['kind']> = Extract<Expr, { kind: Kind }>;
export type StmtOf<Kind extends Stmt['kind']> = Extract<Stmt, { kind: Kind }>;
export type CallExpr = ExprOf<'call' | 'new'>;
