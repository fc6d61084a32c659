// Translates WGSL functions to JavaScript, so that the CPU and the GPU run one text. A vector is split into its parts
// within a function, and is an array between functions. Floats are doubles. It throws on what it does not know.
import { WgslParser } from 'wgsl_reflect/wgsl_reflect.module.js';
import { callBuiltIn, operate, type Parts, partsOfType, type Value } from './operations.ts';

/** A node of wgsl_reflect's syntax tree. Which members it has depends on its `astNodeType`. */
export interface Node {
  readonly astNodeType: string;
  readonly name: string;
  readonly operator: string;
  readonly type: Node;
  readonly returnType: Node;
  readonly format?: Node;
  readonly value: Node & string & { readonly data: ArrayLike<number> };
  readonly members: readonly Node[];
  readonly args: readonly Node[];
  readonly body: readonly Node[];
  readonly else?: readonly Node[];
  readonly elseif?: readonly Node[];
  readonly condition: Node;
  readonly variable: Node;
  readonly left: Node;
  readonly right: Node;
  readonly init?: Node;
  readonly increment?: Node;
  readonly index?: Node;
  readonly postfix?: Node;
}

/** A type as `f32`, `vec3f`, a struct's name, or one of those and then `[]`. */
export function typeName({ name, format }: Node): string {
  if (name === 'array') return `${typeName(format as Node)}[]`;
  return format ? name + format.name[0] : name;
}

export class Translator {
  readonly declarations = new Map<string, Node>();
  /** The JavaScript of each constant and function that has been reached, each after what it uses. */
  readonly translated = new Map<string, string>();
  /** The names that it is given at run time, of those that have been reached. */
  readonly sources = new Set<string>();
  readonly #constants = new Map<string, Value>();
  #lines: string[] = [];
  #locals = new Map<string, Value>();
  #serial = 0;
  #loop = '';

  constructor(
    code: string,
    private readonly isSource: (name: string) => boolean,
  ) {
    for (const node of new WgslParser().parse(code) as unknown as Node[]) this.declarations.set(node.name, node);
  }

  /** Translates a function and all that it calls. */
  addFunction(name: string): Node {
    const node = this.declarations.get(name) as Node;
    if (this.isSource(name)) this.sources.add(name);
    if (this.isSource(name) || this.translated.has(name)) return node;
    const outer = [this.#lines, this.#locals] as const;
    [this.#lines, this.#locals] = [[], new Map()];
    for (const { name: argument, type } of node.args)
      this.#locals.set(argument, this.#unpack(`$${argument}`, typeName(type)));
    this.#block(node.body);
    this.translated.set(
      name,
      `function ${name}(${node.args.map((one) => `$${one.name}`)}) {\n${this.#lines.join('\n')}\n}`,
    );
    [this.#lines, this.#locals] = outer;
    return node;
  }

  constant(name: string): Value {
    const known = this.#constants.get(name) ?? this.#expression((this.declarations.get(name) as Node).value);
    this.#constants.set(name, known);
    return known;
  }

  /** Gives code a name, unless it is one already or is a number, so that it can be used twice. */
  readonly #keep = (code: string): string => (/^[\w$.]+$/.test(code) ? code : this.#declare('const', code));

  #declare(keyword: string, code: string, name = 't'): string {
    const unique = `${name}_${this.#serial++}`;
    this.#lines.push(`${keyword} ${unique} = ${code};`);
    return unique;
  }

  #unpack(code: string, type: string): Value {
    const { size } = partsOfType(type);
    if (size === 1) return { type, parts: [code] };
    const array = this.#keep(code);
    return { type, parts: Array.from({ length: size }, (_, index) => `${array}[${index}]`) };
  }

  /** A struct that may be changed later is copied, since WGSL passes values. */
  #pack({ parts, isMutable, type }: Value): string {
    if (parts.length > 1) return `[${parts}]`;
    return isMutable && this.declarations.has(type) ? `{ ...${parts[0]} }` : parts[0];
  }

  #create(type: string, given: readonly Value[]): Value {
    const members = this.declarations.get(type)?.members;
    if (members) {
      const values = members.map(
        ({ name, type: own }, at) => `${name}: ${this.#pack(given[at] ?? this.#create(typeName(own), []))}`,
      );
      return { type, parts: [`{ ${values.join(', ')} }`] };
    }
    const { size, scalar } = partsOfType(type);
    const parts = given.flatMap((value): Parts => {
      const from = partsOfType(value.type).scalar;
      if (from === 'bool') return value.parts.map((part) => `+${part}`);
      return value.parts.map((part) => (scalar === 'u32' && from === 'f32' ? `(${part} >>> 0)` : part));
    });
    return { type, parts: parts.length === size ? parts : new Array(size).fill(this.#keep(parts[0] ?? '0')) };
  }

  #primary(node: Node): Value {
    const operands = (): Value[] => node.args.map((one) => this.#expression(one));
    switch (node.astNodeType) {
      case 'literalExpr': {
        const [number, type] = [node.value.data[0], typeName(node.type)];
        // The parser has rounded it to a float, and this finds the shortest decimal that it may have been.
        const written = [7, 8, 9]
          .map((digits) => Number(number.toPrecision(digits)))
          .find((one) => Math.fround(one) === number);
        return { type, parts: [type === 'bool' ? String(Boolean(number)) : String(type === 'f32' ? written : number)] };
      }
      case 'varExpr':
      case 'constExpr': {
        const global = this.declarations.get(node.name) as Node;
        if (this.#locals.has(node.name)) return this.#locals.get(node.name) as Value;
        if (global.astNodeType === 'const') return this.constant(node.name);
        this.sources.add(node.name);
        return { type: typeName(global.type), parts: [`sources.${node.name}`] };
      }
      case 'unaryOp': {
        const { type, parts } = this.#expression(node.right);
        return { type, parts: parts.map((part) => `(${node.operator}${part})`) };
      }
      case 'binaryOp':
        return operate(node.operator, this.#expression(node.left), this.#expression(node.right), this.#keep);
      case 'createExpr':
      case 'typecastExpr':
        return this.#create(typeName(node.type), operands());
      case 'callExpr': {
        const declared = this.declarations.get(node.name);
        if (!declared) return callBuiltIn(node.name, operands(), this.#keep);
        if (declared.members) return this.#create(node.name, operands());
        const { returnType } = this.addFunction(node.name);
        const call = `${this.isSource(node.name) ? 'sources.' : ''}${node.name}(${operands().map((one) => this.#pack(one))})`;
        return this.#unpack(call, typeName(returnType));
      }
      default:
        throw new Error(`an expression of the kind ${node.astNodeType} cannot be translated`);
    }
  }

  #memberType(type: string, name: string): string | undefined {
    const member = this.declarations.get(type)?.members.find((one) => one.name === name);
    return member && typeName(member.type);
  }

  #expression(node: Node): Value {
    let value = this.#primary(node);
    for (let postfix = node.postfix; postfix; postfix = postfix.postfix) {
      const { type, parts } = value;
      const { scalar } = partsOfType(type);
      const index = postfix.index && this.#expression(postfix.index).parts[0];
      const member = this.#memberType(type, postfix.value);
      if (index && type.endsWith('[]')) value = this.#unpack(`${parts[0]}[${index}]`, type.slice(0, -2));
      else if (index) value = { type: scalar, parts: [`[${parts}][${index}]`] };
      else if (member) value = this.#unpack(`${parts[0]}.${postfix.value}`, member);
      else {
        const picked = [...postfix.value].map((axis) => parts['xyzw'.indexOf(axis)]);
        value = { type: picked.length > 1 ? `vec${picked.length}${scalar[0]}` : scalar, parts: picked };
      }
    }
    return value;
  }

  #assign({ variable, operator }: Node, given: Value): void {
    const before = this.#expression(variable);
    const value = operator === '=' ? given : operate(operator.slice(0, -1), before, given, this.#keep);
    const holder = this.#locals.get(variable.name) as Value;
    if (this.declarations.has(holder.type)) {
      if (variable.postfix?.postfix) throw new Error(`only a whole member of ${variable.name} can be assigned`);
      this.#lines.push(
        `${holder.parts[0]}${variable.postfix ? `.${variable.postfix.value}` : ''} = ${this.#pack({ ...value, isMutable: true })};`,
      );
      return;
    }
    // Every part is worked out before any is written, since one may read another.
    const results = value.parts.map((part) => (value.parts.length > 1 ? this.#declare('const', part) : part));
    for (const [at, part] of before.parts.entries()) this.#lines.push(`${part} = ${results[at]};`);
  }

  #block(body: readonly Node[]): void {
    const outer = this.#locals;
    this.#locals = new Map(outer);
    for (const node of body) this.#statement(node);
    this.#locals = outer;
  }

  #branch([first, ...others]: readonly Node[], otherwise: readonly Node[] = []): void {
    this.#lines.push(`if (${this.#expression(first.condition).parts[0]}) {`);
    this.#block(first.body);
    this.#lines.push('} else {');
    if (others.length > 0) this.#branch(others, otherwise);
    else this.#block(otherwise);
    this.#lines.push('}');
  }

  #repeat(node: Node): void {
    const outer = [this.#loop, this.#locals] as const;
    [this.#loop, this.#locals] = [`loop${this.#serial++}`, new Map(this.#locals)];
    if (node.init) this.#statement(node.init);
    this.#lines.push(`${this.#loop}: for (;;) {`);
    this.#lines.push(`if (!${this.#expression(node.condition).parts[0]}) break;`, `${this.#loop}Body: {`);
    this.#block(node.body);
    this.#lines.push('}');
    if (node.increment) this.#statement(node.increment);
    this.#lines.push('}');
    [this.#loop, this.#locals] = outer;
  }

  #statement(node: Node): void {
    const kind = node.astNodeType;
    if (kind === 'let' || kind === 'var') {
      const value = this.#expression(node.value);
      const isMutable = kind === 'var';
      const parts =
        value.parts.length > 1 ? value.parts : [this.#pack({ ...value, isMutable: isMutable || value.isMutable })];
      const names = parts.map((part) => this.#declare(isMutable ? 'let' : 'const', part, node.name));
      this.#locals.set(node.name, { type: value.type, parts: names, isMutable });
    } else if (kind === 'assign') this.#assign(node, this.#expression(node.value));
    else if (kind === 'increment') this.#lines.push(`${this.#expression(node.variable).parts[0]}${node.operator};`);
    else if (kind === 'if') this.#branch([node, ...(node.elseif ?? [])], node.else ?? []);
    else if (kind === 'for' || kind === 'while') this.#repeat(node);
    else if (kind === 'return')
      this.#lines.push(`return ${this.#pack({ ...this.#expression(node.value), isMutable: false })};`);
    else if (kind === 'break') this.#lines.push(`break ${this.#loop};`);
    else if (kind === 'continue') this.#lines.push(`break ${this.#loop}Body;`);
    else throw new Error(`a statement of the kind ${kind} cannot be translated`);
  }
}
