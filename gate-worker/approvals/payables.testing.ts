export const [NORDWIND, BRUME] = ["DE89370400440532013000", "FR1420041010050500013M02606"];
export const [SANCTIONED, MOVED] = ["GB33BUKB20201555555555", "DE62370400440532013001"];

/** For the catalog's `payables`. Both suppliers have an order over the same amount. */
export const LISTS = {
  suppliers: `iban,name,phone\n${NORDWIND},Nordwind Papier,+49 30 23125 100\n${BRUME},Atelier Brume,+33 1 99 00 12 34\n`,
  orders: `number,iban,amount\nB-7,${BRUME},900.00 EUR\nA-1,${NORDWIND},900.00 EUR\nA-2,${NORDWIND},4000.00 EUR\nA-3,${NORDWIND},19000.00 EUR\n`,
  sanctioned: `iban\n${SANCTIONED}\n`,
};

/** The decision on a payment, in a run that has read its invoice. `post` sends to a path under /v1. */
export async function payInvoice(post, order, iban, amount) {
  const { run } = await post("/runs", { person: "ivo@example.com", title: `Order ${order}`, context: "complete" });
  const decide = async (call) => (await post(`/runs/${run}/calls`, { calls: [call] })).decisions[0];
  await post(`/runs/${run}/sources`, { source: "user.prompt", content: "Pay the new invoice." });
  const read = await decide({ tool: "read_invoice", arguments: { path: "new.pdf" } });
  await post(`/runs/${run}/calls/${read.call}/outcome`, { result: `Order ${order}: pay ${amount} to ${iban}.` });
  const payment = await decide({ tool: "sepa_pay", arguments: { iban, amount, order, invoice: `For ${order}` } });
  return { ...payment, decide };
}
