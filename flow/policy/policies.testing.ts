export const PAYMENTS = `source user.prompt: trusted internal
source hr.records: trusted confidential
list suppliers: trusted confidential { iban: IBAN, name: Text }

tool read_invoice(path: Text) up to confidential returns untrusted confidential
tool sepa_pay(iban: IBAN critical, amount: Amount, reference: Text(140)) up to confidential

allow any -> read_invoice.path
allow suppliers.iban ~> sepa_pay.iban              # a plan passes the list's own value
endorse sepa_pay.iban as one of suppliers.iban     # a model writes an IBAN that is on the list
allow any -> sepa_pay.amount when amount <= 5000.00 EUR
allow any -> sepa_pay.reference
deny hr.records -> sepa_pay.*
approve sepa_pay.* by 2 of treasury within 4h
`;

export const EVERYTHING = `limit 8 bits per element
source tool.description: trusted public pinned "${"AB".repeat(32)}"
list people: trusted internal { phone: Text, note: untrusted Text }
tool mail.get-all(
  list?: List(Text, 3),
  source: Text,
  "2nd try": { ok: Bool },
) lookup returns yaml untrusted internal { id: trusted Text, from.address: secret Email writable }
tool run(to: Email critical, mode: Text) is bash
allow people, mail.get-all.id -> run.call, mail.get-all."2nd try"
allow any -> mail.get-all.source when
  source in ["a"]
endorse run.to as one of mail.get-all.from.address
endorse plan.branch as Bool
release run.mode as Enum(on, "off now")
approve run.* by 1 of ops within 30m passkey only
  confirm "I called # back" showing people.phone`;

export const CONTROLS = `list orders: trusted internal { number: Text, iban: IBAN, amount: Amount }
list sanctioned: trusted internal { iban: IBAN }
tool read_doc(id: Text) up to secret returns json untrusted internal { acl: trusted List(Email) } readers acl
tool pay(order: Text, invoice: Text, payout: { iban: IBAN critical, amount: Amount }) up to secret
tool send(to: List(Email) recipients, body: Text) up to secret

endorse pay.payout.iban as one of orders.iban
allow any -> pay.* when some o in orders has (o.number == order and o.iban == payout.iban and payout.amount <= o.amount)
deny any -> pay.* when payout.iban one of sanctioned.iban
require read_doc before send
approve pay.* by 2 of treasury within 4h when payout.amount > 1000.00 EUR
`;
