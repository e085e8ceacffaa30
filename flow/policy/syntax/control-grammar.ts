import { DeclarationGrammar } from "./declaration-grammar.ts";
import { Comparison, Duration, K, M, Numeral, tokenPosition } from "./tokens.ts";
import type { BudgetSyntax, LimitSyntax, OnceSyntax, PathSyntax, RequireSyntax } from "./tree.ts";

/** `limit`, `once` and `require`. */
export class ControlGrammar extends DeclarationGrammar {
  protected limit = this.RULE("limit", (): BudgetSyntax | LimitSyntax => {
    this.CONSUME(K.limit);
    return this.OR<BudgetSyntax | LimitSyntax>({
      ERR_MSG: "`sum of`, `count of` or a number of bits",
      DEF: [{ ALT: () => this.SUBRULE(this.budget) }, { ALT: () => this.SUBRULE(this.total) }],
    });
  });

  private budget = this.RULE("budget", (): BudgetSyntax => {
    const number = this.CONSUME(Numeral);
    this.CONSUME(K.bits);
    this.CONSUME(K.per);
    const per = this.OR([K.element, K.run].map((word) => ({ ALT: () => this.CONSUME(word) }))).image;
    const fromLists = this.OPTION(() => [this.CONSUME(K.from), this.CONSUME(K.lists)]) !== undefined;
    const at = tokenPosition(number);
    return { kind: "budget", at, bits: Number(number.image), per: per as BudgetSyntax["per"], fromLists };
  });

  private total = this.RULE("total", (): LimitSyntax => {
    const measure = this.OR([K.sum, K.count].map((word) => ({ ALT: () => this.CONSUME(word) }))).image;
    this.CONSUME(K.of);
    const counted = this.SUBRULE(this.paths);
    this.CONSUME(K.to);
    const most = this.SUBRULE(this.literal);
    this.CONSUME(K.per);
    const window = this.textOf(this.OR2([K.run, Duration].map((token) => ({ ALT: () => this.CONSUME(token) }))));
    const by = this.OPTION(() => this.SUBRULE(this.keys)) ?? [];
    return { kind: "limit", measure: measure as LimitSyntax["measure"], counted, most, window, by };
  });

  private keys = this.RULE("keys", (): PathSyntax[] => {
    this.CONSUME(K.by);
    return this.SUBRULE(this.paths);
  });

  protected once = this.RULE("once", (): OnceSyntax => {
    this.CONSUME(K.once);
    const tools = this.SUBRULE(this.paths);
    const by = this.SUBRULE(this.keys);
    const within = () => {
      this.CONSUME(K.within);
      return this.CONSUME(Duration);
    };
    const perRun = () => {
      this.CONSUME(K.per);
      return this.CONSUME(K.run);
    };
    const window = this.OPTION(() => this.textOf(this.OR([{ ALT: within }, { ALT: perRun }])));
    return { kind: "once", tools, by, window };
  });

  protected require = this.RULE("require", (): RequireSyntax => {
    const equal: [PathSyntax, PathSyntax][] = [];
    this.CONSUME(K.require);
    const earlier = this.SUBRULE(this.path);
    this.CONSUME(K.before);
    const tools = this.SUBRULE(this.paths);
    this.OPTION(() => {
      this.CONSUME(K.with);
      equal.push(this.SUBRULE(this.pair));
      this.MANY(() => {
        this.OR([M.comma, K.and].map((token) => ({ ALT: () => this.CONSUME(token) })));
        equal.push(this.SUBRULE2(this.pair));
      });
    });
    return { kind: "require", earlier, tools, equal };
  });

  private pair = this.RULE("pair", (): [PathSyntax, PathSyntax] => {
    const left = this.SUBRULE(this.path);
    const right = this.OPTION(() => {
      const operator = this.CONSUME(Comparison);
      this.ACTION(() => {
        if (operator.image === "==") return;
        this.problems.add(tokenPosition(operator), "`with` names arguments that must be equal.", "Write `==`.");
      });
      return this.SUBRULE2(this.path);
    });
    return [left, right ?? left];
  });
}
