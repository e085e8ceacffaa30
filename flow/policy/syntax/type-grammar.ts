import { EmbeddedActionsParser, type IToken, tokenMatcher } from "chevrotain";
import { newestRules } from "../../rules.ts";
import type { RecordField, ValueType } from "../../types/value-type.ts";
import { didYouMean, Problems, type TextPosition } from "../problem.ts";
import { MESSAGES, TOO_NEW } from "./messages.ts";
import { K, M, Name, Numeral, Quoted, TOKENS, tokenPosition, Word } from "./tokens.ts";
import type { NameSyntax, PathSyntax } from "./tree.ts";

const PLAIN_TYPES = ["Bool", "Number", "IBAN", "Amount", "Date", "Email", "URL", "Slug", "Json"] as const;
const TYPE_NAMES = [...PLAIN_TYPES, "Text", "Int", "Enum", "List"];
/** Names go into leaves, whose size is bounded. MCP sets the same bound for tools. */
const LONGEST_NAME = 128;
/** Checking a rule costs its targets times the rest of it. */
const MOST_PATHS = 256;

/**
 * Names, numbers and types: the first layer of the grammar. Chevrotain runs each rule once on placeholders to learn
 * its shape, so whatever looks into a value stands in `ACTION`.
 */
export class TypeGrammar extends EmbeddedActionsParser {
  problems = new Problems();
  under = newestRules();
  /** A tool's arguments are being read. */
  takesMarks = false;

  constructor() {
    super(TOKENS, { maxLookahead: 1, errorMessageProvider: MESSAGES });
  }

  protected name = this.RULE("name", (): NameSyntax => {
    const token = this.CONSUME(Name);
    return this.ACTION(() => this.bounded(this.textOf(token)));
  });

  protected path = this.RULE("path", (): PathSyntax => {
    const first = this.SUBRULE(this.name);
    const parts = [first];
    this.MANY(() => {
      this.CONSUME(M.dot);
      const star = () => this.textOf(this.CONSUME(M.star));
      parts.push(this.OR([{ ALT: () => this.SUBRULE2(this.name) }, { ALT: star }]));
    });
    return this.ACTION(() => this.bounded({ ...first, text: parts.map(({ text }) => text).join("."), parts }));
  });

  protected paths = this.RULE("paths", (): PathSyntax[] => {
    const paths: PathSyntax[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: M.comma, DEF: () => paths.push(this.SUBRULE(this.path)) });
    const extra = paths[MOST_PATHS];
    if (extra) this.problems.add(extra, `A rule names at most ${MOST_PATHS} in a row.`, "Split it into several rules.");
    return paths;
  });

  protected whole = this.RULE("whole", (least: number, most: number = Number.MAX_SAFE_INTEGER): number => {
    const token = this.CONSUME(Numeral);
    const number = Number(token.image);
    this.ACTION(() => {
      if (Number.isInteger(number) && number >= least && number <= most) return;
      const range = most === Number.MAX_SAFE_INTEGER ? `from ${least} up` : `from ${least} to ${most}`;
      this.problems.add(tokenPosition(token), "This number is out of range.", `Write a whole number ${range}.`);
    });
    return number;
  });

  type = this.RULE(
    "type",
    (): ValueType =>
      this.OR({
        ERR_MSG: "a type",
        DEF: [
          { ALT: () => this.SUBRULE(this.textType) },
          { ALT: () => this.SUBRULE(this.intType) },
          { ALT: () => this.SUBRULE(this.enumType) },
          { ALT: () => this.SUBRULE(this.listType) },
          { ALT: () => this.SUBRULE(this.recordType) },
          { ALT: () => this.SUBRULE(this.plainType) },
        ],
      }),
  );

  private plainType = this.RULE("plainType", (): ValueType => {
    const token = this.CONSUME(Word);
    const kind = PLAIN_TYPES.find((name) => name === token.image);
    this.ACTION(() => {
      if (kind) return;
      const { text } = this.bounded(this.textOf(token));
      const hint = didYouMean(text, TYPE_NAMES) ?? `The types are ${TYPE_NAMES.join(", ")} and records.`;
      this.problems.add(tokenPosition(token), `There is no type \`${text}\`.`, hint);
    });
    return { kind: kind ?? "Json" };
  });

  private textType = this.RULE("textType", (): ValueType => {
    this.CONSUME(K.Text);
    const bound = this.OPTION(() => {
      this.CONSUME(M.open);
      const maxLength = this.SUBRULE(this.whole, { ARGS: [1] });
      this.CONSUME(M.close);
      return { maxLength };
    });
    return { kind: "Text", ...bound };
  });

  private intType = this.RULE("intType", (): ValueType => {
    this.CONSUME(K.Int);
    const bounds = this.OPTION(() => {
      this.CONSUME(M.open);
      const low = this.OPTION2(() => ({ min: this.SUBRULE(this.whole, { ARGS: [Number.MIN_SAFE_INTEGER] }) }));
      this.CONSUME(M.range);
      const least = low?.min ?? Number.MIN_SAFE_INTEGER;
      const high = this.OPTION3(() => ({ max: this.SUBRULE2(this.whole, { ARGS: [least] }) }));
      this.CONSUME(M.close);
      return { ...low, ...high };
    });
    return { kind: "Int", ...bounds };
  });

  private enumType = this.RULE("enumType", (): ValueType => {
    const values: NameSyntax[] = [];
    this.CONSUME(K.Enum);
    this.CONSUME(M.open);
    this.AT_LEAST_ONE_SEP({ SEP: M.comma, DEF: () => values.push(this.SUBRULE(this.name)) });
    this.CONSUME(M.close);
    this.ACTION(() => this.refuseRepeats(values));
    return { kind: "Enum", values: values.map(({ text }) => text) };
  });

  private listType = this.RULE("listType", (): ValueType => {
    this.CONSUME(K.List);
    this.CONSUME(M.open);
    const of = this.SUBRULE(this.type);
    const bound = this.OPTION(() => {
      this.CONSUME(M.comma);
      return { maxLength: this.SUBRULE(this.whole, { ARGS: [1] }) };
    });
    this.CONSUME(M.close);
    return { kind: "List", of, ...bound };
  });

  private recordType = this.RULE("recordType", (): ValueType => {
    const names: NameSyntax[] = [];
    const fields: RecordField[] = [];
    this.CONSUME(M.openBrace);
    this.MANY(() => {
      const star = () => this.textOf(this.later(this.CONSUME(M.star)));
      const name = this.OR([{ ALT: () => this.SUBRULE(this.name) }, { ALT: star }]);
      const optional = this.OPTION(() => this.CONSUME(M.question)) !== undefined;
      this.CONSUME(M.colon);
      names.push(name);
      const [type, marks] = [this.SUBRULE(this.type), this.SUBRULE(this.marks)];
      const isStar = name.text === "*" && !name.quoted;
      fields.push(
        isStar
          ? { name: "*", optional: false, type, anyKey: true, ...marks }
          : { name: name.text, optional, type, ...marks },
      );
      this.SUBRULE(this.separator);
    });
    this.CONSUME(M.closeBrace);
    this.ACTION(() => {
      this.refuseRepeats(names);
      const star = names[fields.findIndex(({ anyKey }) => anyKey)];
      if (star && names.length > 1)
        this.problems.add(star, "A map has no named fields.", "Keep `*` alone, or name every field.");
      const marked = names[fields.findIndex(({ critical, recipients }) => critical || recipients)];
      if (!marked) return;
      this.requireControlSyntax(marked);
      if (!this.takesMarks)
        this.problems.add(marked, "Only a tool's arguments are `critical` or `recipients`.", "Remove the word.");
    });
    return { kind: "Record", fields };
  });

  /** What may follow the type of an argument, or of a field inside one, in either order. */
  protected marks = this.RULE("marks", (): Pick<RecordField, "critical" | "recipients"> => {
    const words: NameSyntax[] = [];
    this.MANY(() => {
      words.push(this.textOf(this.OR([K.critical, K.recipients].map((word) => ({ ALT: () => this.CONSUME(word) })))));
    });
    this.ACTION(() => this.refuseRepeats(words));
    return Object.fromEntries(words.map(({ text }) => [text, true]));
  });

  /** A comma, which may be left out before the closing bracket. */
  protected separator = this.RULE("separator", (): void => {
    const isLast = () => [M.close, M.closeBrace, M.closeBracket].includes(this.LA(1).tokenType);
    this.OR({
      ERR_MSG: "`,` or the closing bracket",
      DEF: [{ ALT: () => this.CONSUME(M.comma) }, { GATE: isLast, ALT: () => undefined }],
    });
  });

  /** For a token that starts a form which the first version of the language lacks. */
  protected later(token: IToken): IToken {
    this.requireControlSyntax(tokenPosition(token));
    return token;
  }

  protected requireControlSyntax(at: TextPosition): void {
    if (!this.RECORDING_PHASE && !this.under.controlSyntax) this.problems.add(at, ...TOO_NEW);
  }

  protected textOf(token: IToken): NameSyntax {
    const at = tokenPosition(token);
    const quoted = !this.RECORDING_PHASE && tokenMatcher(token, Quoted);
    return { ...at, quoted, text: quoted ? this.unquote(token.image, at) : token.image };
  }

  protected refuseRepeats(names: readonly NameSyntax[]): void {
    const seen = new Set<string>();
    for (const name of names) {
      if (seen.has(name.text)) this.problems.add(name, `\`${name.text}\` is here twice.`, "Remove one of them.");
      seen.add(name.text);
    }
  }

  private unquote(image: string, at: TextPosition): string {
    try {
      return JSON.parse(image);
    } catch {
      this.problems.add(
        at,
        "This text is not quoted properly.",
        'Close it on the same line, and write \\" and \\\\ inside.',
      );
      return image;
    }
  }

  private bounded<Named extends NameSyntax>(name: Named): Named {
    const { text } = name;
    if (text !== "" && text.length <= LONGEST_NAME && !/\p{C}/u.test(text)) return name;
    this.problems.add(name, "This cannot be a name.", `A name has 1 to ${LONGEST_NAME} visible characters.`);
    return { ...name, text: text.slice(0, LONGEST_NAME) };
  }
}
