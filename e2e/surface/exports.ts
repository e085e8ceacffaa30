import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Each export of the package, and every type of ours that it leads to, spelled out in a fixed order. */
export function describeExports() {
  const { exports } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const sourceOf = ({ types }) => types && join(ROOT, types.replace("./dist/", "").replace(".d.ts", ".ts"));
  const { config } = ts.readConfigFile(join(ROOT, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ROOT);
  const program = ts.createProgram(Object.values(exports).map(sourceOf).filter(Boolean), options);
  const checker = program.getTypeChecker();
  const speller = new Speller(checker);

  const lines = Object.entries(exports).flatMap(([path, entry]) => {
    const file = sourceOf(entry) && program.getSourceFile(sourceOf(entry));
    const symbols = file ? checker.getExportsOfModule(checker.getSymbolAtLocation(file)) : [];
    return [`flowledger${path.slice(1)}`, ...symbols.map((symbol) => `  ${speller.exported(symbol)}`).sort()];
  });
  return `${[...lines, "", ...speller.definitions()].join("\n")}\n`;
}

const isOurs = (symbol) =>
  symbol?.declarations?.every((node) => !node.getSourceFile().fileName.includes("node_modules"));
const isHidden = ({ name, valueDeclaration: node }) =>
  /^(#|__#|prototype$)/.test(name) ||
  (node && ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier);

/** The compiler's own printer shows a name where its meaning has changed, and orders unions as it met them. */
class Speller {
  #checker;
  #named = new Map();
  #within = [];

  constructor(checker) {
    this.#checker = checker;
  }

  exported(alias) {
    const checker = this.#checker;
    const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
    const isValue = symbol.flags & ts.SymbolFlags.Value && !alias.declarations.some(ts.isTypeOnlyExportDeclaration);
    return isValue
      ? `value ${alias.name}: ${this.#shape(checker.getTypeOfSymbol(symbol))}`
      : `type ${alias.name} = ${this.#spell(checker.getDeclaredTypeOfSymbol(symbol))}`;
  }

  /** Spelling one may bring up more, which the map's iterator also reaches. */
  definitions() {
    const spelled = [];
    for (const [type, name] of this.#named) {
      const members = type.isUnion() ? [this.#shape(type)] : this.#members(type);
      spelled.push([name, ...members.map((member) => `  ${member}`)].join("\n"));
    }
    return [...new Set(spelled)].sort();
  }

  #spell(type) {
    const checker = this.#checker;
    const list = (types) => types.map((each) => this.#spell(each)).join(", ");
    const withArguments = (name, types = []) => (types.length > 0 ? `${name}<${list(types)}>` : name);
    if (checker.isTupleType(type)) return `[${list(checker.getTypeArguments(type))}]`;
    if (type.symbol?.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface) && type.flags & ts.TypeFlags.Object) {
      if (isOurs(type.symbol)) this.#named.set(checker.getDeclaredTypeOfSymbol(type.symbol), type.symbol.name);
      const given = type.target ? checker.getTypeArguments(type).slice(0, type.target.typeParameters?.length ?? 0) : [];
      return withArguments(type.symbol.name, given);
    }
    const alias = type.aliasSymbol;
    if (alias && !type.aliasTypeArguments && (type.isUnion() || type.flags & ts.TypeFlags.Object)) {
      if (isOurs(alias)) this.#named.set(type, alias.name);
      return alias.name;
    }
    return this.#shape(type);
  }

  #shape(type) {
    if (this.#within.includes(type)) return "(itself)";
    this.#within.push(type);
    // `origin` is the union as it was written, in which another package's alias still has its name.
    const parts = (separator) =>
      [...new Set((type.origin?.types ?? type.types).map((each) => this.#spell(each)))].sort().join(separator);
    let shape;
    if (type.isUnionOrIntersection()) shape = parts(type.isUnion() ? " | " : " & ");
    else if (type.flags & ts.TypeFlags.Object) shape = `{ ${this.#members(type).join("; ")} }`;
    else shape = this.#checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation);
    this.#within.pop();
    return shape;
  }

  #members(type) {
    const checker = this.#checker;
    const member = (symbol) => {
      const node = symbol.valueDeclaration;
      const isOptional =
        symbol.flags & ts.SymbolFlags.Optional || (node && ts.isParameter(node) && checker.isOptionalParameter(node));
      return `${symbol.name}${isOptional ? "?" : ""}: ${this.#spell(checker.getTypeOfSymbol(symbol))}`;
    };
    const signature = (call) => {
      const bounds = (call.typeParameters ?? []).map((each) => {
        const bound = each.getConstraint();
        return `<${each.symbol.name}${bound ? ` extends ${this.#spell(bound)}` : ""}>`;
      });
      return `${bounds.join("")}(${call.parameters.map(member).join(", ")}) => ${this.#spell(call.getReturnType())}`;
    };
    const isInherited = ({ valueDeclaration: node }) =>
      node && /typescript\/lib|@types/.test(node.getSourceFile().fileName);
    return [
      ...type.getCallSignatures().map(signature),
      ...type.getConstructSignatures().map((call) => `new ${signature(call)}`),
      ...checker
        .getIndexInfosOfType(type)
        .map((index) => `[${this.#spell(index.keyType)}]: ${this.#spell(index.type)}`),
      ...type
        .getProperties()
        .filter((symbol) => !isHidden(symbol) && !isInherited(symbol))
        .map(member)
        .sort(),
    ];
  }
}
