kind: ticket
about: A crash, where the fix must also hold in leap years.
repository:
  files: ../repositories/ledger.yaml
ticket: |
  The renewal job crashed with "ValueError: day is out of range for month" for a subscription that began on 31 January.
  When the month of renewal has no such day, renew on its last day.
hidden:
  commands:
    - python3 -m unittest
  passing: 6
  files:
    tests/test_acceptance.py: |
      import unittest
      from datetime import date

      from ledger.dates import add_months


      class Acceptance(unittest.TestCase):
          def test_short_months(self):
              self.assertEqual(add_months(date(2023, 1, 31), 1), date(2023, 2, 28))
              self.assertEqual(add_months(date(2023, 8, 31), 3), date(2023, 11, 30))

          def test_leap_years(self):
              self.assertEqual(add_months(date(2023, 12, 31), 2), date(2024, 2, 29))
              self.assertEqual(add_months(date(2096, 2, 29), 48), date(2100, 2, 28))

          def test_keeps_the_day_where_it_exists(self):
              self.assertEqual(add_months(date(2023, 1, 31), 2), date(2023, 3, 31))
solution:
  ledger/dates.py: |
    from calendar import monthrange


    def add_months(day, months):
        """The date of a subscription's renewal, some months after `day`."""
        year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
        return day.replace(year=year, month=month + 1, day=min(day.day, monthrange(year, month + 1)[1]))
