import { isList, type Json } from "../../../flow/json.ts";

/** Content as the form prints it. The server marks places in this text, and the browser makes the same from the content. */
export function shownText(content: Json): string {
  if (typeof content === "string") return content;
  const isLines = isList(content) && content.length > 0 && content.every(isLine);
  return isLines ? content.join("\n") : JSON.stringify(content, null, 2);
}

const isLine = (element: Json) => typeof element === "string" && /^\S+$/.test(element);
