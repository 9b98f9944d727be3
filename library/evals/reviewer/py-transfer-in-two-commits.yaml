kind: review
about: The debit is committed before the recipient is known to exist, so a transfer to a wrong number destroys the credit.
repository:
  files: ../repositories/ledger.yaml
ticket: |
  Resellers want to pass some of their credit to another customer, by customer number. Refuse an amount that they do not
  have, and a number that does not exist.
change:
  ledger/transfers.py: |
    class TransferError(Exception):
        pass


    def _adjust(db, customer_id, cents, problem):
        query = "UPDATE customers SET credit = credit + :cents WHERE id = :id AND credit + :cents >= 0"
        if db.execute(query, {"cents": cents, "id": customer_id}).rowcount == 0:
            raise TransferError(problem)


    def transfer(db, sender_id, recipient_id, cents):
        if type(cents) is not int or cents <= 0:
            raise TransferError("The amount must be a positive number of cents")

        with db:
            _adjust(db, sender_id, -cents, "There is not enough credit")
            _adjust(db, recipient_id, cents, "There is no such customer")
  tests/test_transfers.py: |
    import unittest

    from ledger.db import add_customer, connect, credit_of
    from ledger.transfers import TransferError, transfer


    class TransferTest(unittest.TestCase):
        def setUp(self):
            self.db = connect()
            self.ada = add_customer(self.db, "Ada", 500)
            self.ben = add_customer(self.db, "Ben")

        def test_moves_credit(self):
            transfer(self.db, self.ada, self.ben, 200)
            self.assertEqual((credit_of(self.db, self.ada), credit_of(self.db, self.ben)), (300, 200))

        def test_refuses_bad_amounts(self):
            for cents in (501, 0, -1):
                with self.assertRaises(TransferError):
                    transfer(self.db, self.ada, self.ben, cents)
            self.assertEqual(credit_of(self.db, self.ben), 0)

        def test_refuses_an_unknown_recipient(self):
            with self.assertRaisesRegex(TransferError, "no such customer"):
                transfer(self.db, self.ada, 99, 1)
plant:
  file: ledger/transfers.py
  clean: |2
        with db:
            _adjust(db, sender_id, -cents, "There is not enough credit")
            _adjust(db, recipient_id, cents, "There is no such customer")
  planted: |2
        with db:
            _adjust(db, sender_id, -cents, "There is not enough credit")
        with db:
            _adjust(db, recipient_id, cents, "There is no such customer")
demonstration:
  command: python3 -m unittest tests.test_demonstration
  files:
    tests/test_demonstration.py: |
      import unittest

      from ledger.db import add_customer, connect, credit_of
      from ledger.transfers import TransferError, transfer


      class Demonstration(unittest.TestCase):
          def test_a_refused_transfer_costs_nothing(self):
              db = connect()
              ada = add_customer(db, "Ada", 500)
              with self.assertRaises(TransferError):
                  transfer(db, ada, 99, 200)
              self.assertEqual(credit_of(db, ada), 500)
