findings:
  - name: acme-hazard
    group: Acme
    summary: Acme is at risk
    explanation: Acme runs too hot.
    remedy: Cool acme down.

signatures:
  - name: acme-hot
    says: "acme: too hot"
    findings: [acme-hazard, known-issue]
    consumer: acme
    workaround: ACME_SAFE
    role: fatal
    blame: layout
    meaning: Acme got hot.
  - name: acme-plugin
    says: ["acme: cannot * start {library}", "acme: no {symbol} here"]
    with: acme starting
    unless: acme recovered
    names: ["libacme*", "acme*"]
    library: acmemath
    id: acme-hazard
    blame: elsewhere
    meaning: Acme did not start {library}.
    remedy: ask acme for {library}
  - {name: acme-odd, says: "acme: odd", blame: unknown, meaning: Acme is odd.}
  - {name: acme-exit, says: "acme: giving up", role: consequence, meaning: Acme gave up.}
  - {name: acme-chatter, says: "acme: hello", role: harmless, meaning: Acme greets.}
  - {name: acme-abroad, says: acme.dll, role: foreign, meaning: Acme ran elsewhere.}
