import type { Edit } from '../text/edit';
import type { Site, Source } from '../text/source';
import type { Ecosystem } from '../workspace/modules';
import type { Annotation, CallExpr, Catch, ExprOf, FunctionDecl, Stmt, StmtOf, TypeDecl, Unit } from './form';
import type { Run } from './interpreter/run';
import type { Scope } from './interpreter/scope';
import type { Program } from './program';
import type { CallSite, FunctionValue, Known, Library, Value } from './values';

/** All that the analysis knows of one language. */
export interface Language {
  extensions: readonly string[];
  ecosystem: Ecosystem;
  /** A class's members are in scope without `this`, and methods are overloaded by their parameters. */
  classScoped: boolean;
  /** All its code shares one thread. Where only some does, a consumer says so of itself. */
  eventLoop: boolean;
  /** An object is made by calling its class, without `new`. The lowering still gives a `new`. */
  constructsByCall?: true;
  /** Whatever has an interface's methods is one, so a library's object may be declared as the project's interface. */
  structural?: true;
  /** What messages call a catch, where the language has none. */
  catchName?: string;
  /** An empty list or map is false. */
  emptyIsFalse?: true;
  /** Whether a top-level statement, beside an assignment, prepares values for the file's functions. */
  setsUp?(statement: Stmt): boolean;
  /** Its own methods of strings, collections, futures and unknown values; `undefined` leaves one to the common models. */
  callBuiltin?(self: Known, name: string, args: Value[], at: CallSite): Value | undefined;
  /** Its own properties of such values; `undefined` leaves one to the common models. */
  readMember?(self: Known, name: string, at: CallSite): Value | undefined;
  /** Sets a property of a library's object. */
  writeMember?(self: Library, name: string, value: Value, at: CallSite): void;
  /** Although it is class-scoped, a call by a bare name may be of a variable or a field that holds a function. */
  callsVariables?: true;
  bareNames?: BareNames;
  /** What runs in place of an annotated function, where annotations are functions that wrap it. */
  decorate?(target: FunctionValue, at: CallSite): Value | undefined;
  /** Calls a function with each of those that it decorates, as loading their files does. */
  applyAsDecorator?(run: Run, fn: FunctionDecl): void;
  /** The functions that may add to a top-level list or map, where other files share its scope. */
  functionsFilling?(file: Scope, name: string): FunctionDecl[];
  /** A loop over a map is given its values. */
  loopsOverValues?: true;
  /** The objects that the application makes of a method's type, where its receiver is its first argument. */
  receiversMade?(run: Run, fn: FunctionDecl): Value[];
  /** Whether a function's result is the polled record in a type of the project's own. */
  wrapsRecord?(result: Value): boolean;
  /** The calls that give a function of this name to a thread, along with its arguments. */
  handOvers?(unit: Unit, name: string): CallExpr[];
  /** The calls that may be of a function by another name, as which it is exported or imported. */
  aliasedCalls?(home: Unit, fn: FunctionDecl, unitsSaying: (word: string) => Unit[]): CallExpr[];
  lower(source: Source): Unit;
  /** What a name means that the file's own code does not declare. */
  resolveName(program: Program, unit: Unit, name: string): Binding;
  /** Whether a file that spells the name of a function in `home` can be calling it. It parses neither. */
  mayCall?(file: Source, name: string, home: Source): boolean;
  /** What a module specifier refers to. */
  resolveModule(program: Program, unit: Unit, from: string): Binding;
  /** The simple names that a text's types extend or implement; it may give too many. */
  supertypesIn: (text: string) => Iterable<string>;
  /** The standard library's functions that give values, by qualified name. A name ending in `=` is a property. */
  intrinsics: ReadonlyMap<string, Intrinsic>;
  writer: CodeWriter;
}

/** Where a name by itself may be a member of some object that is in scope. What it does not answer is looked up as usual. */
export interface BareNames {
  call(name: string, args: Value[], at: CallSite): Value | undefined;
  /** It is asked once no variable or field has the name. */
  read(name: string, at: CallSite): Value | undefined;
  write(name: string, value: Value, at: CallSite): boolean;
}

/** `undefined` leaves the call to the catalog. */
export type Intrinsic = (args: Known[], at: CallSite, receiver: Library) => Value | undefined;

export type Binding =
  /** A top-level type, whose file is not parsed until it is needed. */
  | { kind: 'type'; path: string; name: string }
  | { kind: 'module'; unit: Unit }
  | { kind: 'data'; source: Source }
  /** Several names, where wildcard imports leave it open. */
  | { kind: 'library'; types: string[] }
  | { kind: 'member'; of: Binding; name: string }
  | { kind: 'unknown' };

/** Writes edits in a language's syntax and a file's style. Each gives `undefined` where it cannot do so safely. */
export interface CodeWriter {
  comment(text: string): string;
  /** Of a language that shares Java's clients, and so their fixes: the edit in its own spelling, if it has one. */
  fromJava?(edit: Edit): Edit | undefined;
  /** A string literal, quoted as the file does. */
  string(source: Source, text: string): string;
  /** Turns leading tabs into the file's indentation. */
  indent(source: Source, lines: readonly string[]): string[];
  addImports(unit: Unit, names: readonly string[]): Edit[] | undefined;
  addEntry(object: ExprOf<'object'>, entry: string): Edit;
  addArguments(call: CallExpr, args: readonly string[]): Edit;
  /** How it spells a named argument, if it has them. */
  namedArgument?(name: string, value: string): string;
  addMember(type: TypeDecl, lines: readonly string[]): Edit;
  /** Adds an item to an element that takes a list. */
  addToAnnotation(annotation: Annotation, element: string, item: string): Edit | undefined;
  statementAfter(statement: Site, expression: string): Edit;
  /** Runs a statement only if `test` holds. */
  guard(statement: Site, test: string): Edit;
  /** Ends a catch of a function by passing its failure on, in place of the `exit` that ends it now. */
  rethrow(fn: FunctionDecl, clause: Catch, exit: Site | undefined): Edit | undefined;
  /** The same, but for the failures of its own JSON parser, which the catch goes on swallowing. */
  rethrowUnlessUnparsed?(clause: Catch): Edit | undefined;
  /** Makes a function that returns nothing asynchronous. */
  makeAsync?(fn: FunctionDecl): Edit[] | undefined;
  /** Waits for the future that a statement drops. A `plain` one has only the least of a future's methods. */
  waitFor(unit: Unit, fn: FunctionDecl, statement: StmtOf<'evaluate'>, plain: boolean): Edit[] | undefined;
}
