import type { Confidentiality, Integrity as IntegrityName } from "../../label.ts";
import type { Format, Tool } from "../policy.ts";
import { ConditionGrammar } from "./condition-grammar.ts";
import { FormatName, Integrity, K, Kind, Level, M, Quoted, tokenPosition } from "./tokens.ts";
import type {
  FieldSyntax,
  NameSyntax,
  ParameterSyntax,
  PathSyntax,
  ShapeSyntax,
  SourceSyntax,
  ToolClauses,
  ToolSyntax,
} from "./tree.ts";

/** `source`, `list` and `tool`. */
export class DeclarationGrammar extends ConditionGrammar {
  protected source = this.RULE("source", (): SourceSyntax => {
    const kind = this.OR([K.source, K.list].map((word) => ({ ALT: () => this.CONSUME(word) }))).image;
    const name = this.SUBRULE(this.path);
    this.CONSUME(M.colon);
    return { kind: kind as SourceSyntax["kind"], name, shape: this.SUBRULE(this.shape) };
  });

  protected tool = this.RULE("tool", (): ToolSyntax => {
    const parameters: ParameterSyntax[] = [];
    const clauses: ToolClauses = {};
    const clauseNames: NameSyntax[] = [];
    this.CONSUME(K.tool);
    const name = this.SUBRULE(this.path);
    this.CONSUME(M.open);
    this.takesMarks = true;
    this.MANY(() => {
      parameters.push(this.SUBRULE(this.parameter));
      this.SUBRULE(this.separator);
    });
    this.takesMarks = false;
    this.CONSUME(M.close);
    this.MANY2(() => {
      this.ACTION(() => clauseNames.push(this.textOf(this.LA(1))));
      Object.assign(clauses, this.SUBRULE(this.clause));
    });
    this.ACTION(() => {
      this.refuseRepeats(parameters.map((parameter) => parameter.name));
      this.refuseRepeats(clauseNames);
    });
    return { kind: "tool", name, parameters, clauses };
  });

  private parameter = this.RULE("parameter", (): ParameterSyntax => {
    const name = this.SUBRULE(this.name);
    const optional = this.OPTION(() => this.CONSUME(M.question)) !== undefined;
    this.CONSUME(M.colon);
    const type = this.SUBRULE(this.type);
    return { name, optional, type, ...this.SUBRULE(this.marks) };
  });

  private clause = this.RULE("clause", (): ToolClauses => {
    const kind = () => {
      this.CONSUME(K.is);
      return { is: this.CONSUME(Kind).image as Tool["kind"] };
    };
    const lookup = () => {
      this.CONSUME(K.lookup);
      return { lookup: true };
    };
    const clearance = () => {
      this.CONSUME(K.up);
      this.CONSUME(K.to);
      return { up: this.CONSUME(Level).image as Confidentiality };
    };
    const result = () => {
      this.CONSUME(K.returns);
      return { returns: this.SUBRULE(this.shape) };
    };
    const errors = () => {
      this.CONSUME(K.errors);
      return { errors: this.SUBRULE(this.integrity) };
    };
    return this.OR<ToolClauses>([{ ALT: kind }, { ALT: lookup }, { ALT: clearance }, { ALT: result }, { ALT: errors }]);
  });

  private shape = this.RULE("shape", (): ShapeSyntax => {
    const format = this.OPTION(() => this.CONSUME(FormatName).image as Format);
    const integrity = this.SUBRULE(this.integrity);
    const confidentiality = this.CONSUME(Level).image as Confidentiality;
    const fields: FieldSyntax[] = [];
    this.OPTION2(() => {
      this.CONSUME(M.openBrace);
      this.MANY(() => {
        fields.push(this.SUBRULE(this.field));
        this.SUBRULE(this.separator);
      });
      this.CONSUME(M.closeBrace);
    });
    const pinned = this.OPTION3(() => {
      const digests: NameSyntax[] = [];
      this.CONSUME(K.pinned);
      this.AT_LEAST_ONE_SEP({ SEP: M.comma, DEF: () => digests.push(this.textOf(this.CONSUME(Quoted))) });
      return digests;
    });
    const readers = this.OPTION8(() => {
      const paths: PathSyntax[] = [];
      this.CONSUME(K.readers);
      this.AT_LEAST_ONE_SEP8({ SEP: M.comma, DEF: () => paths.push(this.SUBRULE(this.fieldPath)) });
      return paths;
    });
    this.ACTION(() => this.refuseRepeats(fields.map(({ path }) => path)));
    return { format, integrity, confidentiality, fields, readers, pinned };
  });

  private field = this.RULE("field", (): FieldSyntax => {
    const path = this.SUBRULE(this.fieldPath);
    this.CONSUME(M.colon);
    const integrity = this.OPTION(() => this.SUBRULE(this.integrity));
    const confidentiality = this.OPTION2(() => this.CONSUME(Level).image as Confidentiality);
    const type = this.SUBRULE(this.type);
    const writable = this.OPTION3(() => this.CONSUME(K.writable)) !== undefined;
    return { path, integrity, confidentiality, type, writable };
  });

  /** A result may itself be a map, so a field's path can start with `*`. */
  private fieldPath = this.RULE("fieldPath", (): PathSyntax => {
    const underStar = (): PathSyntax => {
      const star = this.textOf(this.later(this.CONSUME(M.star)));
      const rest = this.OPTION(() => {
        this.CONSUME(M.dot);
        return this.SUBRULE2(this.path);
      });
      return this.ACTION(() => ({
        ...star,
        text: rest ? `*.${rest.text}` : "*",
        parts: [star, ...(rest?.parts ?? [])],
      }));
    };
    return this.OR([{ ALT: () => this.SUBRULE(this.path) }, { ALT: underStar }]);
  });

  private integrity = this.RULE("integrity", (): IntegrityName => {
    const token = this.CONSUME(Integrity);
    if (token.image === "endorsed") {
      const hint = "Declare it `trusted` or `untrusted`; a value becomes endorsed by an `endorse` rule or a signature.";
      this.problems.add(tokenPosition(token), "Nothing can be declared `endorsed`.", hint);
    }
    return token.image as IntegrityName;
  });
}
