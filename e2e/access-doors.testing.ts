import { readdirSync } from "node:fs";
import { ROOT, read, routeOf } from "./built-actions.testing.ts";

/** Every page and route handler of the build, as `METHOD /route`. */
export function builtPages() {
  const files = Object.keys(JSON.parse(read(".next/app-path-routes-manifest.json"))).filter(
    (file) => !file.startsWith("/_"),
  );
  return files.flatMap((file) => {
    const isHandler = file.endsWith("/route") && !file.startsWith("/icon");
    const exported = isHandler
      ? read(`app${file}.ts`).match(/(?<=^export .*)\b(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\b/gm)
      : ["GET"];
    return exported.map((method) => `${method} ${routeOf(file)}`);
  });
}

/** The routes in the source, to tell a build that is out of date. */
export function routesInTree() {
  const files = readdirSync(new URL("app", ROOT), { recursive: true });
  return files.filter((file) => /(^|\/)(page\.tsx|route\.ts)$/.test(file)).map((file) => routeOf(`/${file}`));
}

/** The routes that the server answers itself, without its middleware. */
export const serverRoutes = (app) => [
  ...new Set(app.routes.filter(({ method }) => method !== "ALL").map(({ method, path }) => `${method} ${path}`)),
];

/** As React posts an action: first what is bound to it, then the form. Arguments that it does not take do no harm. */
export function actionRequest({ id }, { headers = {}, bound = [], fields = {} } = {}) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(`_1_${name}`, value);
  body.set("0", JSON.stringify([...bound, "$K1", "$K2"]));
  return { body, headers: { "next-action": id, accept: "text/x-component", ...headers } };
}
