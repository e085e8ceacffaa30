import type { Services } from "../../core/index.ts";
import { Bitmap } from "../../worker/index.ts";
import type { HeatMap } from "./figures.ts";
import { inquire } from "./inquiry.ts";
import { loadNamer } from "./names.ts";
import type { Reader } from "./reader.ts";
import { select } from "./selection.ts";
import { tally } from "./tally.ts";
import type { Question } from "./view.ts";

const MOST_PRINCIPALS = 12;
const MOST_TOOLS = 12;

/** Of the selected trust injections that concern a tool: the principals and the tools that have most. */
export async function readHeatMap(services: Services, reader: Reader, question: Question): Promise<HeatMap> {
  const inquiry = await inquire(services, reader, question.at);
  const { scope, rows } = await select(inquiry, "trust", question);
  const { index } = scope;
  const tools = tally(index.values("tool"), rows)
    .slice(0, MOST_TOOLS)
    .map(([tool]) => tool);
  const columns = tools.map((tool) => rows.and(index.term("tool", tool)));
  const ids = tally(index.values("answerable"), Bitmap.union(columns))
    .slice(0, MOST_PRINCIPALS)
    .map(([id]) => id);
  return {
    principals: ids.map(await loadNamer(services, ids)),
    tools,
    counts: ids.map((id) => columns.map((column) => index.term("answerable", id).countIn(column))),
  };
}
