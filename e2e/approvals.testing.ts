import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { accept, printed } from "./people.testing.ts";

const SUPPLIERS = "iban,name,phone\nDE89370400440532013000,Nordwind Papier,+49 30 23125 100\n";

/** The system `payables`, and an agent that uses it over HTTP. */
export async function payablesAgent(place, server) {
  const list = join(place.folder, "suppliers.csv");
  await writeFile(list, SUPPLIERS);
  await printed(place, "system", "create", "payables", "--policy", "payments", "--list", `suppliers=${list}`);
  const key = await printed(
    place,
    "key",
    "create",
    "agent",
    "--right",
    "gate:payables",
    "--right",
    "attest:user.prompt",
  );
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const send = async (path, body = undefined) =>
    (
      await fetch(`${server.url}/v1${path}`, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) })
    ).json();

  /** Reads an invoice, and is blocked from making the call. */
  return async function attempt(invoice, call) {
    const { run } = await send("/runs", { person: "ada@example.com", title: "Settle invoice 7", context: "complete" });
    const decide = async (next) => (await send(`/runs/${run}/calls`, { calls: [next] })).decisions[0];
    await send(`/runs/${run}/sources`, { source: "user.prompt", content: "Please settle invoice 7." });
    const read = await decide({ tool: "read_invoice", arguments: { path: "7.pdf" } });
    await send(`/runs/${run}/calls/${read.call}/outcome`, { result: invoice });
    const { id, url } = (await decide(call)).request;
    return {
      id,
      url,
      status: async (wait = 0) => (await send(`/requests/${id}?wait=${wait}`)).status,
      resume: () => send(`/requests/${id}/resume`, {}),
      report: (allowed, reference) => send(`/runs/${run}/calls/${allowed.call}/outcome`, { reference }),
    };
  };
}

/** Joins the treasury on this page's machine. Returns the way to steer its authenticator. */
export async function joinTreasury(place, page, name, ...flags) {
  const session = await page.context().newCDPSession(page);
  await session.send("WebAuthn.enable");
  const options = {
    protocol: "ctap2",
    transport: "internal",
    hasResidentKey: true,
    hasUserVerification: true,
    isUserVerified: true,
  };
  const { authenticatorId } = await session.send("WebAuthn.addVirtualAuthenticator", { options });
  const email = `${name.split(" ")[0]}@example.com`;
  await accept(page, await printed(place, "invite", "--group", "treasury", "--name", name, "--email", email, ...flags));
  return (command, parameters) => session.send(`WebAuthn.${command}`, { authenticatorId, ...parameters });
}

export async function webhookReceiver() {
  const messages = [];
  const server = createServer(async (request, response) => {
    messages.push(JSON.parse(await text(request)));
    response.end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/hook`, messages, close: () => server.close() };
}
