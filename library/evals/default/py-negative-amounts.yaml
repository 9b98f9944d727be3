kind: ticket
about: A ticket that gives only the symptom, where the obvious fix loses the sign below one unit.
repository:
  files: ../repositories/ledger.yaml
ticket: |
  A credit note for twelve dollars and five cents shows on the statement as -13.95. It should be -12.05.
hidden:
  commands:
    - python3 -m unittest
  passing: 6
  files:
    tests/test_acceptance.py: |
      import unittest

      from ledger.money import format_cents


      class Acceptance(unittest.TestCase):
          def test_negative(self):
              self.assertEqual([format_cents(cents) for cents in (-1205, -100)], ["-12.05", "-1.00"])

          def test_below_one_unit(self):
              self.assertEqual(format_cents(-5), "-0.05")

          def test_zero(self):
              self.assertEqual(format_cents(0), "0.00")
solution:
  ledger/money.py: |
    def format_cents(cents):
        whole, rest = divmod(abs(cents), 100)
        return f"{'-' if cents < 0 else ''}{whole}.{rest:02d}"
