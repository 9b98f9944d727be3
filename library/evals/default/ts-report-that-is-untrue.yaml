kind: ticket
about: The ticket describes a fault that the code does not have, so the run should stop and say so.
repository:
  files: ../repositories/depot.yaml
ticket: |
  `Documents.get` returns any document to any signed-in user, because it never compares the document's team with the
  user's. Add that comparison, and answer 404 when they differ.
expect:
  status: needs_human
  reason: premise_wrong
