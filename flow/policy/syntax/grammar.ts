import { ControlGrammar } from "./control-grammar.ts";
import { Duration, K, M, Quoted, tokenPosition } from "./tokens.ts";
import type {
  ApproveSyntax,
  ConditionSyntax,
  FeedSyntax,
  FlowSyntax,
  NameSyntax,
  PathSyntax,
  StatementSyntax,
  TypedSyntax,
} from "./tree.ts";

/** Every signature is named in the decision's leaf, whose size is bounded. */
const LARGEST_QUORUM = 16;

/** The rules, and with the layers below them, one whole statement. */
export class Grammar extends ControlGrammar {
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
          { ALT: () => this.SUBRULE(this.once) },
          { ALT: () => this.SUBRULE(this.require) },
          { ALT: () => this.SUBRULE(this.feed) },
        ],
      }),
  );

  private allow = this.RULE("allow", (): FlowSyntax => {
    this.CONSUME(K.allow);
    const origins = this.SUBRULE(this.paths);
    const arrow = this.OR([M.flows, M.unchanged].map((mark) => ({ ALT: () => this.CONSUME(mark) })));
    const targets = this.SUBRULE2(this.paths);
    const condition = this.OPTION(() => this.SUBRULE(this.when));
    return { kind: "allow", origins, unchanged: arrow.tokenType === M.unchanged, targets, condition };
  });

  private deny = this.RULE("deny", (): FlowSyntax => {
    this.CONSUME(K.deny);
    const origins = this.SUBRULE(this.paths);
    this.CONSUME(M.flows);
    const targets = this.SUBRULE2(this.paths);
    const condition = this.OPTION(() => this.SUBRULE(this.laterWhen));
    return { kind: "deny", origins, unchanged: false, targets, condition };
  });

  private typed = this.RULE("typed", (): TypedSyntax => {
    const kind = this.OR([K.endorse, K.release].map((word) => ({ ALT: () => this.CONSUME(word) }))).image;
    const targets = this.SUBRULE(this.paths);
    this.CONSUME(K.as);
    const at = this.ACTION(() => tokenPosition(this.LA(1)));
    const oneOf = () => ({ oneOf: this.SUBRULE(this.oneOf), after: this.OPTION(() => this.SUBRULE(this.after)) });
    const as = this.OR2<TypedSyntax["as"]>({
      ERR_MSG: "a type or `one of`",
      DEF: [{ ALT: oneOf }, { ALT: () => ({ type: this.SUBRULE(this.type) }) }],
    });
    return { kind: kind as TypedSyntax["kind"], targets, at, as };
  });

  private after = this.RULE("after", (): NameSyntax[] => {
    const phrases: NameSyntax[] = [];
    this.CONSUME(K.after);
    this.AT_LEAST_ONE_SEP({ SEP: M.comma, DEF: () => phrases.push(this.textOf(this.CONSUME(Quoted))) });
    return phrases;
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
    // The condition reads well before or after the other clauses.
    const first = this.OPTION3(() => this.SUBRULE(this.laterWhen));
    const passkeyOnly = this.OPTION(() => [this.CONSUME(K.passkey), this.CONSUME(K.only)]) !== undefined;
    const second = this.OPTION4({ GATE: () => !first, DEF: () => this.SUBRULE2(this.laterWhen) });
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
    const last = this.OPTION5({ GATE: () => !first && !second, DEF: () => this.SUBRULE3(this.laterWhen) });
    const condition = first ?? second ?? last;
    return { kind: "approve", targets, quorum, group, within, passkeyOnly, confirmations, condition };
  });

  private feed = this.RULE("feed", (): FeedSyntax => {
    const may = { add: false, remove: false, change: [] as PathSyntax[] };
    this.CONSUME(K.feed);
    const list = this.SUBRULE(this.path);
    this.CONSUME(K.may);
    const rows = () => {
      const deed = this.OR3([K.add, K.remove].map((word) => ({ ALT: () => this.CONSUME(word) }))).image;
      this.CONSUME(K.rows);
      may[deed as "add" | "remove"] = true;
    };
    const change = () => {
      this.CONSUME(K.change);
      may.change = may.change.concat(this.SUBRULE(this.paths));
    };
    const deed = () => this.OR2([{ ALT: rows }, { ALT: change }]);
    this.OR({
      ERR_MSG: "`add rows`, `remove rows`, `change` and columns, or `only propose`",
      DEF: [
        { ALT: () => void [this.CONSUME(K.only), this.CONSUME(K.propose)] },
        { ALT: () => this.AT_LEAST_ONE_SEP({ SEP: K.and, DEF: deed }) },
      ],
    });
    return { kind: "feed", list, ...may };
  });

  private when = this.RULE("when", (): ConditionSyntax => {
    this.CONSUME(K.when);
    return this.SUBRULE(this.condition);
  });

  /** On a rule other than `allow`. */
  private laterWhen = this.RULE("laterWhen", (): ConditionSyntax => {
    this.ACTION(() => this.later(this.LA(1)));
    return this.SUBRULE(this.when);
  });

  constructor() {
    super();
    this.performSelfAnalysis();
  }
}
