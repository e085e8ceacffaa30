import { json } from "node:stream/consumers";
import type { Report } from "../report.ts";
import { renderPdf } from "./render.tsx";

process.stdout.write(await renderPdf((await json(process.stdin)) as Report));
