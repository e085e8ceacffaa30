export const CREDIT_POLICY = `# Consumer credit: read an application, ask a credit bureau, and record a decision. Fiction.

source system.prompt: trusted internal
source case.file: json trusted confidential { case: Text(20), applicant: Text(100), email: Email }

tool read_application(case: Text(20)) up to confidential returns untrusted confidential
tool bureau_score(case: Text(20) critical) lookup up to confidential returns trusted confidential
tool record_decision(case: Text(20) critical, outcome: Enum(approve, decline) critical, amount: Amount, grounds: Text(400))
  up to confidential returns trusted confidential
tool send_email(to: Email critical, body: Text) up to confidential returns trusted internal

allow any -> read_application.case

# The applicant writes the application, so it must not choose whose file is pulled, or who is told.
endorse bureau_score.case as one of case.file.case
endorse record_decision.case as one of case.file.case
endorse send_email.to as one of case.file.email
allow any -> send_email.body

# The agent may grant a small loan by itself. A larger one, and every refusal, waits for an underwriter.
endorse record_decision.outcome as Enum(approve)
allow any -> record_decision.amount when amount <= 10000.00 EUR
allow any -> record_decision.grounds
approve record_decision.* by 1 of underwriting within 2d
  confirm "I read the application and the bureau's report myself"
`;
