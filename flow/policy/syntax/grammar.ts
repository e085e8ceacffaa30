import { DeclarationGrammar } from "./declaration-grammar.ts";
import { Duration, K, M, Numeral, Quoted, tokenPosition } from "./tokens.ts";
import type { ApproveSyntax, FlowSyntax, LimitSyntax, StatementSyntax, TypedSyntax } from "./tree.ts";

/** Every signature is named in the decision's leaf, whose size is bounded. */
const LARGEST_QUORUM = 16;

/** The rules, and with the layers below them, one whole statement. */
export class Grammar extends DeclarationGrammar {
  statement = this.RULE(
    "statement",
    (): StatementSyntax =>
      this.OR<StatementSyntax>({
        ERR_MSG: "a statement",
        DEF: [
          { ALT: () => this.SUBRULE(this.source) },
          { ALT: () => this.SUBRULE(this.tool) },
          { ALT: () => this.SUBRULE(this.allow) },
          { ALT: () => this.SUBRULE(this.deny) },
          { ALT: () => this.SUBRULE(this.typed) },
          { ALT: () => this.SUBRULE(this.approve) },
          { ALT: () => this.SUBRULE(this.limit) },
        ],
      }),
  );

  private allow = this.RULE("allow", (): FlowSyntax => {
    this.CONSUME(K.allow);
    const origins = this.SUBRULE(this.paths);
    const arrow = this.OR([M.flows, M.unchanged].map((mark) => ({ ALT: () => this.CONSUME(mark) })));
    const targets = this.SUBRULE2(this.paths);
    const condition = this.OPTION(() => {
      this.CONSUME(K.when);
      return this.SUBRULE(this.condition);
    });
    return { kind: "allow", origins, unchanged: arrow.tokenType === M.unchanged, targets, condition };
  });

  private deny = this.RULE("deny", (): FlowSyntax => {
    this.CONSUME(K.deny);
    const origins = this.SUBRULE(this.paths);
    this.CONSUME(M.flows);
    return { kind: "deny", origins, unchanged: false, targets: this.SUBRULE2(this.paths) };
  });

  private typed = this.RULE("typed", (): TypedSyntax => {
    const kind = this.OR([K.endorse, K.release].map((word) => ({ ALT: () => this.CONSUME(word) }))).image;
    const targets = this.SUBRULE(this.paths);
    this.CONSUME(K.as);
    const at = this.ACTION(() => tokenPosition(this.LA(1)));
    const as = this.OR2<TypedSyntax["as"]>({
      ERR_MSG: "a type or `one of`",
      DEF: [{ ALT: () => ({ oneOf: this.SUBRULE(this.oneOf) }) }, { ALT: () => ({ type: this.SUBRULE(this.type) }) }],
    });
    return { kind: kind as TypedSyntax["kind"], targets, at, as };
  });

  private approve = this.RULE("approve", (): ApproveSyntax => {
    this.CONSUME(K.approve);
    const targets = this.SUBRULE(this.paths);
    this.CONSUME(K.by);
    const quorum = this.SUBRULE(this.whole, { ARGS: [1, LARGEST_QUORUM] });
    this.CONSUME(K.of);
    const group = this.SUBRULE(this.name);
    this.CONSUME(K.within);
    const within = this.textOf(this.CONSUME(Duration));
    const passkeyOnly = this.OPTION(() => [this.CONSUME(K.passkey), this.CONSUME(K.only)]) !== undefined;
    const confirmations: ApproveSyntax["confirmations"][number][] = [];
    this.MANY(() => {
      this.CONSUME(K.confirm);
      const text = this.textOf(this.CONSUME(Quoted));
      const showing = this.OPTION2(() => {
        this.CONSUME(K.showing);
        return this.SUBRULE2(this.paths);
      });
      confirmations.push({ text, showing: showing ?? [] });
    });
    return { kind: "approve", targets, quorum, group, within, passkeyOnly, confirmations };
  });

  private limit = this.RULE("limit", (): LimitSyntax => {
    this.CONSUME(K.limit);
    const number = this.CONSUME(Numeral);
    this.CONSUME(K.bits);
    this.CONSUME(K.per);
    const per = this.OR([K.element, K.run].map((word) => ({ ALT: () => this.CONSUME(word) }))).image;
    return { kind: "limit", at: tokenPosition(number), bits: Number(number.image), per: per as LimitSyntax["per"] };
  });

  constructor() {
    super();
    this.performSelfAnalysis();
  }
}
