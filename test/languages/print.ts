// Prints the common form compactly. Operators are always in parentheses, and blocks in braces.

const join = (items, print, separator = ', ') => items.map((item) => print(item)).join(separator);
const words = (...parts) => parts.filter(Boolean).join(' ');
const braces = (body) => (body.length ? `{ ${printStatements(body)} }` : '{}');

const printTypeRef = ({ name, args }) => (args.length ? `${name}<${join(args, printTypeRef)}>` : name);

export function printExpr(expr) {
  const e = printExpr;
  switch (expr.kind) {
    case 'literal':
      return JSON.stringify(expr.value);
    case 'name':
      return expr.name.includes('.') ? `«${expr.name}»` : printName(expr.name);
    case 'this':
    case 'super':
      return expr.kind;
    case 'member':
      return `${e(expr.object)}.${expr.name}`;
    case 'index':
      return `${e(expr.object)}[${e(expr.index)}]`;
    case 'call':
      return `${e(expr.callee)}(${join(expr.args, e)})`;
    case 'new':
      return words(`new ${e(expr.callee)}(${join(expr.args, e)})`, expr.body && printType(expr.body));
    case 'closure':
      return printFunction(expr.fn);
    case 'reference':
      return `${e(expr.object)}::${expr.name}`;
    case 'type':
      return printType(expr.type);
    case 'module':
      return `module(${expr.from})`;
    case 'operator':
      return expr.operands.length === 2 && expr.operator !== 'concat'
        ? `(${join(expr.operands, e, ` ${expr.operator} `)})`
        : `${expr.operator}(${join(expr.operands, e)})`;
    case 'conditional':
      return `(${e(expr.test)} ? ${e(expr.then)} : ${e(expr.otherwise)})`;
    case 'assign':
      return `${expr.yieldsOld ? 'old ' : ''}${e(expr.target)} = ${e(expr.value)}`;
    case 'await':
      return `await(${e(expr.value)})`;
    case 'cast':
      return `(${e(expr.value)} as ${printTypeRef(expr.type)})`;
    case 'list':
      return `[${join(expr.items, e)}]`;
    case 'spread':
      return `...${e(expr.value)}`;
    case 'object':
      return `{${join(expr.entries, ({ key, value }) => (key ? `${e(key)}: ${e(value)}` : `...${e(value)}`))}}`;
    case 'statements':
      return `do ${braces(expr.body)}`;
    case 'opaque':
      return `?(${join(expr.parts, e)})`;
  }
}

/** Temporaries are named by position, which tests should not depend on. */
const printName = (name) => name.replace(/^(%\D*)\d+$/, '$1');

function printStatement(statement) {
  switch (statement.kind) {
    case 'declare':
      return `let ${printVariable(statement.variable)}`;
    case 'evaluate':
      return printExpr(statement.value);
    case 'block':
      return braces(statement.body);
    case 'if':
      return words(
        'if',
        printExpr(statement.test),
        braces(statement.then),
        statement.otherwise.length && `else ${braces(statement.otherwise)}`,
      );
    case 'switch': {
      const printCase = ({ labels, body }) =>
        `${labels.length ? `case ${join(labels, printExpr)}` : 'default'} ${braces(body)}`;
      return words('switch', printExpr(statement.subject), join(statement.cases, printCase, ' '));
    }
    case 'loop':
      return words(
        statement.testFirst ? 'loop' : 'loop-once',
        statement.test && printExpr(statement.test),
        statement.step.length && `step ${join(statement.step, printExpr)}`,
        braces(statement.body),
      );
    case 'each':
      return `each ${printVariable(statement.variable)} of ${printExpr(statement.iterable)} ${braces(statement.body)}`;
    case 'try':
      return words(
        `try ${braces(statement.body)}`,
        ...statement.catches.map(({ types, name, body }) =>
          words('catch', join(types, printTypeRef, '|'), name && printName(name), braces(body)),
        ),
        statement.finally.length && `finally ${braces(statement.finally)}`,
      );
    case 'exit':
      return words(statement.how, statement.value && printExpr(statement.value));
  }
}

export const printStatements = (body) => join(body, printStatement, '; ');

function printAnnotation({ name, elements }) {
  return elements.size
    ? `@${name}(${join([...elements], ([key, value]) => `${key}=${printExpr(value)}`)})`
    : `@${name}`;
}

function printVariable(variable) {
  return words(
    ...variable.annotations.map(printAnnotation),
    variable.static && 'static',
    variable.final && 'final',
    printName(variable.name) + (variable.type ? `: ${printTypeRef(variable.type)}` : ''),
    variable.init && `= ${printExpr(variable.init)}`,
  );
}

function printFunction(fn) {
  return words(
    ...fn.annotations.map(printAnnotation),
    ...['synthetic', 'private', 'static', 'async'].filter((flag) => fn[flag]),
    fn.kind === 'function' ? 'fn' : fn.kind,
    `${fn.name}(${join(fn.params, printVariable)}${fn.variadic ? '...' : ''})${fn.returns ? `: ${printTypeRef(fn.returns)}` : ''}`,
    fn.throws.length && `throws ${join(fn.throws, printTypeRef)}`,
    fn.body && braces(fn.body),
  );
}

/** One line a member. */
export const printMembers = (type) => [
  ...type.fields.map(printVariable),
  ...type.methods.map(printFunction),
  ...type.types.map(printType),
];

export function printType(type) {
  const members = printMembers(type);
  return words(
    ...type.annotations.map(printAnnotation),
    type.abstract && type.kind === 'class' && 'abstract',
    type.kind,
    type.name,
    type.supertypes.length && `< ${join(type.supertypes, printTypeRef)}`,
    members.length ? `{ ${members.join('; ')} }` : '{}',
  );
}
