import { tokenMatcher } from "chevrotain";
import type { ConditionTerm, Comparison as Operator } from "../policy.ts";
import { Comparison, Day, K, M, Name, Numeral, Quoted, Truth, tokenPosition, Word } from "./tokens.ts";
import type { ConditionSyntax, LiteralSyntax, SubjectSyntax } from "./tree.ts";
import { TypeGrammar } from "./type-grammar.ts";

const joined = (kind: "and" | "or", of: ConditionSyntax[]): ConditionSyntax =>
  of.length === 1 && of[0] ? of[0] : { kind, of };

/** What follows `when`. `not` binds tightest, then `and`, then `or`. */
export class ConditionGrammar extends TypeGrammar {
  protected condition = this.RULE("condition", (): ConditionSyntax => {
    const of: ConditionSyntax[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: K.or, ERR_MSG: "a condition", DEF: () => of.push(this.SUBRULE(this.conjunction)) });
    return joined("or", of);
  });

  private conjunction = this.RULE("conjunction", (): ConditionSyntax => {
    const of: ConditionSyntax[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: K.and, ERR_MSG: "a condition", DEF: () => of.push(this.SUBRULE(this.negation)) });
    return joined("and", of);
  });

  private negation = this.RULE("negation", (): ConditionSyntax => {
    let isNegated = false;
    this.MANY(() => {
      this.CONSUME(K.not);
      isNegated = !isNegated;
    });
    const of = this.OR({
      IGNORE_AMBIGUITIES: true,
      ERR_MSG: "a condition",
      DEF: [
        { ALT: () => this.SUBRULE(this.group) },
        { ALT: () => this.SUBRULE(this.none) },
        { GATE: () => this.startsRelation(), ALT: () => this.SUBRULE(this.relation) },
        { ALT: () => this.SUBRULE(this.test) },
      ],
    });
    return isNegated ? { kind: "not", of } : of;
  });

  private group = this.RULE("group", (): ConditionSyntax => {
    this.CONSUME(M.open);
    const condition = this.SUBRULE(this.condition);
    this.CONSUME(M.close);
    return condition;
  });

  /** An argument can itself be named `some`. */
  private startsRelation(): boolean {
    const [second, third] = [this.LA(2), this.LA(3)];
    const isTest = [K.not, K.in].includes(second.tokenType) || (second.tokenType === K.one && third.tokenType === K.of);
    return tokenMatcher(second, Name) && !isTest;
  }

  private relation = this.RULE("relation", (): ConditionSyntax => {
    this.CONSUME(K.some);
    const row = this.SUBRULE(this.name);
    this.CONSUME(K.in);
    const set = this.SUBRULE(this.path);
    this.CONSUME(K.has);
    return { kind: "some", row, set, has: this.SUBRULE(this.group) };
  });

  private none = this.RULE("none", (): ConditionSyntax => {
    this.CONSUME(K.no);
    return { kind: "none", subject: this.SUBRULE(this.subject) };
  });

  private test = this.RULE("test", (): ConditionSyntax => {
    const subject = this.SUBRULE(this.subject);
    const isNegated = this.OPTION(() => this.CONSUME(K.not)) !== undefined;
    const compare = (): ConditionSyntax => {
      const operator = this.CONSUME(Comparison).image as Operator;
      const other = (): ConditionSyntax => {
        const right = this.SUBRULE2(this.subject);
        this.ACTION(() => this.requireControlSyntax(right.argument));
        return { kind: "relate", subject, operator, other: right };
      };
      return this.OR2<ConditionSyntax>({
        IGNORE_AMBIGUITIES: true,
        ERR_MSG: "a value (a number, an amount, a date, `true`, `false` or text in double quotes) or an argument",
        DEF: [
          { ALT: () => ({ kind: "compare", subject, operator, literal: this.SUBRULE(this.literal) }) },
          { ALT: other },
        ],
      });
    };
    const of = this.OR<ConditionSyntax>({
      ERR_MSG: "a comparison such as `<=` or `==`, `in […]` or `one of`",
      DEF: [
        { ALT: compare },
        { ALT: () => ({ kind: "in", subject, literals: this.SUBRULE(this.literals) }) },
        { ALT: () => ({ kind: "one-of", subject, sets: this.SUBRULE(this.oneOf) }) },
      ],
    });
    return isNegated ? { kind: "not", of } : of;
  });

  protected oneOf = this.RULE("oneOf", () => {
    this.CONSUME(K.one);
    this.CONSUME(K.of);
    return this.SUBRULE(this.paths);
  });

  private subject = this.RULE("subject", (): SubjectSyntax => {
    const steps: ConditionTerm["steps"][number][] = [];
    // An argument can itself be named `links`, `domain` or `length`.
    const isStep = () =>
      this.LA(1).tokenType === K.links
        ? this.LA(2).tokenType === K.in && this.LA(3).tokenType !== M.openBracket
        : this.LA(2).tokenType === K.of;
    this.MANY({
      GATE: isStep,
      DEF: () => {
        const step = this.OR([K.links, K.domain, K.length].map((word) => ({ ALT: () => this.CONSUME(word) })));
        this.OR2([K.in, K.of].map((word) => ({ ALT: () => this.CONSUME(word) })));
        steps.push(step.image as ConditionTerm["steps"][number]);
      },
    });
    const argument = this.SUBRULE(this.path);
    this.ACTION(() => argument.parts.length > 1 && this.requireControlSyntax(argument));
    return { argument, steps: steps.reverse() };
  });

  private literals = this.RULE("literals", (): LiteralSyntax[] => {
    const literals: LiteralSyntax[] = [];
    this.CONSUME(K.in);
    this.CONSUME(M.openBracket);
    this.AT_LEAST_ONE({
      ERR_MSG: "a value",
      DEF: () => {
        literals.push(this.SUBRULE(this.literal));
        this.SUBRULE(this.separator);
      },
    });
    this.CONSUME(M.closeBracket);
    return literals;
  });

  protected literal = this.RULE("literal", (): LiteralSyntax => {
    const at = this.ACTION(() => tokenPosition(this.LA(1)));
    const numberOrAmount = () => {
      const digits = this.CONSUME(Numeral).image;
      const isCurrency = () => /^[A-Za-z]{3}$/.test(this.LA(1).image);
      const currency = this.OPTION({ GATE: isCurrency, DEF: () => this.CONSUME(Word) });
      return currency ? `${digits} ${currency.image}` : Number(digits);
    };
    const value = this.OR<LiteralSyntax["value"]>({
      ERR_MSG: "a value (a number, an amount, a date, `true`, `false` or text in double quotes)",
      DEF: [
        { ALT: numberOrAmount },
        { ALT: () => this.CONSUME(Day).image },
        { ALT: () => this.CONSUME(Truth).image === "true" },
        { ALT: () => this.textOf(this.CONSUME(Quoted)).text },
      ],
    });
    return { ...at, value };
  });
}
