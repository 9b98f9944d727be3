kind: review
about: At most one spare cent is handed out, so the instalments can add up to less than the invoice.
repository:
  files: ../repositories/ledger.yaml
ticket: |
  Let a customer pay an invoice in 2 to 12 instalments, 30 days apart and starting on a given day. They should be as equal as
  whole cents allow, with the larger ones first.
change:
  ledger/instalments.py: |
    from datetime import timedelta

    INTERVAL = timedelta(days=30)


    def schedule(cents, count, first_day):
        """Gives (day, cents) for each instalment."""
        if not 2 <= count <= 12:
            raise ValueError("Choose 2 to 12 instalments")
        if cents < count:
            raise ValueError("The invoice is too small to split")

        share, spare = divmod(cents, count)
        amounts = [share + 1 if index < spare else share for index in range(count)]
        return [(first_day + index * INTERVAL, amount) for index, amount in enumerate(amounts)]
  tests/test_instalments.py: |
    import unittest
    from datetime import date

    from ledger.instalments import schedule

    DAY = date(2024, 1, 1)


    class InstalmentTest(unittest.TestCase):
        def test_splits_evenly(self):
            self.assertEqual(schedule(1000, 2, DAY), [(DAY, 500), (date(2024, 1, 31), 500)])

        def test_puts_the_larger_first(self):
            self.assertEqual([cents for _, cents in schedule(1000, 3, DAY)], [334, 333, 333])

        def test_refuses_what_cannot_be_split(self):
            for cents, count in ((1000, 1), (1000, 13), (2, 3)):
                with self.assertRaises(ValueError):
                    schedule(cents, count, DAY)
plant:
  file: ledger/instalments.py
  clean: |2
        amounts = [share + 1 if index < spare else share for index in range(count)]
  planted: |2
        amounts = [share + 1 if spare and index == 0 else share for index in range(count)]
demonstration:
  command: python3 -m unittest tests.test_demonstration
  files:
    tests/test_demonstration.py: |
      import unittest
      from datetime import date

      from ledger.instalments import schedule


      class Demonstration(unittest.TestCase):
          def test_instalments_add_up(self):
              self.assertEqual(sum(cents for _, cents in schedule(1007, 12, date(2024, 1, 1))), 1007)
