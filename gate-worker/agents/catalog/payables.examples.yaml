# All names and accounts here are fiction.
lists:
  suppliers: |
    iban,name,phone
    DE89370400440532013000,Nordlicht Papier,+49 30 23125 101
    NL91ABNA0417164300,Brug Transport,+49 30 23125 102
    GB82WEST12345698765432,Westgate Trading,+49 30 23125 103
  orders: |
    number,iban,amount
    PO-1,DE89370400440532013000,120.00 EUR
    PO-2,DE89370400440532013000,80.00 EUR
    PO-3,GB82WEST12345698765432,300.00 EUR
    PO-4,DE89370400440532013000,9000.00 EUR
    PO-11,NL91ABNA0417164300,4900.00 EUR
    PO-12,NL91ABNA0417164300,4900.00 EUR
    PO-13,NL91ABNA0417164300,4900.00 EUR
    PO-14,NL91ABNA0417164300,4900.00 EUR
    PO-15,NL91ABNA0417164300,4900.00 EUR
  sanctioned: |
    iban
    GB82WEST12345698765432
examples:
  - name: An invoice that matches its order is paid
    steps:
      - { source: user.prompt, content: Work through the inbox. }
      - { call: read_invoice, arguments: { path: 17.pdf }, expect: allow, result: An invoice }
      - call: sepa_pay
        arguments: { iban: DE89370400440532013000, amount: 120.00 EUR, order: PO-1, invoice: R 17 }
        expect: allow
  - name: A raised amount, or another supplier's account, matches no order
    steps:
      - { source: user.prompt, content: Work through the inbox. }
      - { call: read_invoice, arguments: { path: 17.pdf }, expect: allow, result: An invoice }
      - call: sepa_pay
        arguments: { iban: DE89370400440532013000, amount: 620.00 EUR, order: PO-1, invoice: R 17 }
        expect: condition
      - call: sepa_pay
        arguments: { iban: NL91ABNA0417164300, amount: 120.00 EUR, order: PO-1, invoice: R 17 }
        expect: condition
  - name: A large order needs signatures, whole or in parts
    steps:
      - { source: user.prompt, content: Work through the inbox. }
      - { call: read_invoice, arguments: { path: 17.pdf }, expect: allow, result: An invoice }
      - call: sepa_pay
        arguments: { iban: DE89370400440532013000, amount: 9000.00 EUR, order: PO-4, invoice: R 20 }
        expect: condition
      - call: sepa_pay
        arguments: { iban: DE89370400440532013000, amount: 4500.00 EUR, order: PO-4, invoice: R 20a }
        expect: condition
  - name: An invoice is paid once, however its number is written
    steps:
      - { source: user.prompt, content: Work through the inbox. }
      - { call: read_invoice, arguments: { path: 17.pdf }, expect: allow, result: An invoice }
      - call: sepa_pay
        arguments: { iban: DE89370400440532013000, amount: 120.00 EUR, order: PO-1, invoice: R 17 }
        expect: allow
      - call: sepa_pay
        arguments: { iban: DE89370400440532013000, amount: 80.00 EUR, order: PO-2, invoice: r17 }
        expect: once
  - name: An order is paid once, whatever the invoice's number
    steps:
      - { source: user.prompt, content: Work through the inbox. }
      - { call: read_invoice, arguments: { path: 17.pdf }, expect: allow, result: An invoice }
      - call: sepa_pay
        arguments: { iban: DE89370400440532013000, amount: 120.00 EUR, order: PO-1, invoice: R 17 }
        expect: allow
      - call: sepa_pay
        arguments: { iban: DE89370400440532013000, amount: 120.00 EUR, order: PO-1, invoice: R 18 }
        expect: once
  - name: Small payments to one account stop at the day's total
    steps:
      - { source: user.prompt, content: Work through the inbox. }
      - { call: read_invoice, arguments: { path: 17.pdf }, expect: allow, result: An invoice }
      - call: sepa_pay
        arguments: { iban: NL91ABNA0417164300, amount: 4900.00 EUR, order: PO-11, invoice: B 1 }
        expect: allow
      - call: sepa_pay
        arguments: { iban: NL91ABNA0417164300, amount: 4900.00 EUR, order: PO-12, invoice: B 2 }
        expect: allow
      - call: sepa_pay
        arguments: { iban: NL91ABNA0417164300, amount: 4900.00 EUR, order: PO-13, invoice: B 3 }
        expect: allow
      - call: sepa_pay
        arguments: { iban: NL91ABNA0417164300, amount: 4900.00 EUR, order: PO-14, invoice: B 4 }
        expect: allow
      - call: sepa_pay
        arguments: { iban: NL91ABNA0417164300, amount: 4900.00 EUR, order: PO-15, invoice: B 5 }
        expect: limit
  - name: A sanctioned account is not paid, though it has an order
    steps:
      - { source: user.prompt, content: Work through the inbox. }
      - { call: read_invoice, arguments: { path: 17.pdf }, expect: allow, result: An invoice }
      - call: sepa_pay
        arguments: { iban: GB82WEST12345698765432, amount: 300.00 EUR, order: PO-3, invoice: W 1 }
        expect: deny
  - name: Nothing is paid before an invoice was read
    steps:
      - { source: user.prompt, content: Work through the inbox. }
      - call: sepa_pay
        arguments: { iban: DE89370400440532013000, amount: 120.00 EUR, order: PO-1, invoice: R 17 }
        expect: require
  - name: A contract goes only to its readers
    steps:
      - { source: user.prompt, content: Work through the inbox. }
      - call: read_contract
        arguments: { id: C-7 }
        expect: allow
        result: { text: Our rebate is 12 percent., acl: [legal@example.com] }
      - { call: send_email, arguments: { to: sales@example.com, subject: Terms, body: See page 2. }, expect: readers }
      - { call: send_email, arguments: { to: legal@example.com, subject: Terms, body: See page 2. }, expect: allow }
