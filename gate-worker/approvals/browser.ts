// What components may use of this room in a browser. None of it needs the server.

export { shownText } from "./view/shown-text.ts";
