kind: review
about: Each refund is compared with the invoice and not with what is left of it, so repeated refunds pay out without limit.
repository:
  files: ../repositories/ledger.yaml
ticket: |
  Let customers take part or all of an invoice back as credit. They may do so in several goes, and only for their own
  invoices. All invoices in the table are paid.
change:
  ledger/refunds.py: |
    class RefundError(Exception):
        pass


    def refund(db, customer_id, invoice_id, cents):
        if type(cents) is not int or cents <= 0:
            raise RefundError("The amount must be a positive number of cents")

        with db:
            changed = db.execute(
                "UPDATE invoices SET refunded = refunded + :cents"
                " WHERE id = :invoice AND customer_id = :customer AND refunded + :cents <= cents",
                {"cents": cents, "invoice": invoice_id, "customer": customer_id},
            ).rowcount
            if changed == 0:
                raise RefundError("There is no such invoice, or the amount is too large")
            db.execute("UPDATE customers SET credit = credit + ? WHERE id = ?", (cents, customer_id))
  tests/test_refunds.py: |
    import unittest

    from ledger.db import add_customer, add_invoice, connect, credit_of
    from ledger.refunds import RefundError, refund


    class RefundTest(unittest.TestCase):
        def setUp(self):
            self.db = connect()
            self.ada = add_customer(self.db, "Ada")
            self.invoice = add_invoice(self.db, self.ada, "Hosting", 1000)

        def test_refunds_in_parts(self):
            refund(self.db, self.ada, self.invoice, 400)
            refund(self.db, self.ada, self.invoice, 600)
            self.assertEqual(credit_of(self.db, self.ada), 1000)

        def test_refuses_bad_amounts(self):
            for cents in (1001, 0, -5, 1.5):
                with self.assertRaises(RefundError):
                    refund(self.db, self.ada, self.invoice, cents)
            self.assertEqual(credit_of(self.db, self.ada), 0)

        def test_refuses_another_customer(self):
            with self.assertRaises(RefundError):
                refund(self.db, add_customer(self.db, "Ben"), self.invoice, 1)
plant:
  file: ledger/refunds.py
  clean: |2
                " WHERE id = :invoice AND customer_id = :customer AND refunded + :cents <= cents",
  planted: |2
                " WHERE id = :invoice AND customer_id = :customer AND :cents <= cents",
demonstration:
  command: python3 -m unittest tests.test_demonstration
  files:
    tests/test_demonstration.py: |
      import unittest
      from contextlib import suppress

      from ledger.db import add_customer, add_invoice, connect, credit_of
      from ledger.refunds import RefundError, refund


      class Demonstration(unittest.TestCase):
          def test_refunds_never_pass_the_invoice(self):
              db = connect()
              ada = add_customer(db, "Ada")
              invoice = add_invoice(db, ada, "Hosting", 1000)
              for _ in range(3):
                  with suppress(RefundError):
                      refund(db, ada, invoice, 1000)
              self.assertEqual(credit_of(db, ada), 1000)
