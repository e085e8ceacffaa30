import type { Row } from "../../gate-worker/audit/index.ts";
import { Name } from "../principals/names.tsx";
import { Time } from "../ui/time.tsx";
import { column } from "./columns.ts";

export const indexColumn = <R extends Row>(optional = true) =>
  column<R>("Index", ({ index }) => <span className="text-muted">{index}</span>, { numeric: true, optional });

export const timeColumn = <R extends Row>() =>
  column<R>("Time", ({ time }) => (
    <span className="text-muted">
      <Time value={time} />
    </span>
  ));

export const systemColumn = <R extends Row>(optional = true) =>
  column<R>("System", ({ system }) => system, { optional });

export const actorColumn = <R extends Row>(optional = true) =>
  column<R>("Actor", ({ actor }) => <Name of={actor} />, { optional });
