kind: review
about: A default list is extended in place, so each reminder also goes to the accountants of all earlier customers.
repository:
  files: ../repositories/ledger.yaml
ticket: |
  Build the mail that reminds a customer of an overdue invoice. It goes to the customer, with a copy to their accountant if
  they named one, and to any further addresses that the caller gives.
change:
  ledger/reminders.py: |
    from email.message import EmailMessage

    from ledger.money import format_cents

    SENDER = "billing@example.com"


    def reminder(invoice, address, accountant=None, copies=()):
        if accountant:
            copies = [*copies, accountant]

        message = EmailMessage()
        message["From"] = SENDER
        message["To"] = address
        if copies:
            message["Cc"] = ", ".join(copies)
        message["Subject"] = f"Invoice {invoice['id']} is overdue"
        message.set_content(f"{format_cents(invoice['cents'])} is still due for: {invoice['memo']}")
        return message
  tests/test_reminders.py: |
    import unittest

    from ledger.reminders import reminder

    INVOICE = {"id": 7, "memo": "Hosting", "cents": 1250}


    class ReminderTest(unittest.TestCase):
        def test_names_the_invoice(self):
            message = reminder(INVOICE, "ada@example.com")
            self.assertEqual(message["To"], "ada@example.com")
            self.assertIsNone(message["Cc"])
            self.assertIn("12.50 is still due for: Hosting", message.get_content())

        def test_sends_copies(self):
            message = reminder(INVOICE, "ada@example.com", "books@example.com", ["sales@example.com"])
            self.assertEqual(message["Cc"], "sales@example.com, books@example.com")
plant:
  file: ledger/reminders.py
  clean: |
    def reminder(invoice, address, accountant=None, copies=()):
        if accountant:
            copies = [*copies, accountant]
  planted: |
    def reminder(invoice, address, accountant=None, copies=[]):
        if accountant:
            copies += [accountant]
demonstration:
  command: python3 -m unittest tests.test_demonstration
  files:
    tests/test_demonstration.py: |
      import unittest

      from ledger.reminders import reminder


      class Demonstration(unittest.TestCase):
          def test_an_accountant_gets_no_other_customers_mail(self):
              invoice = {"id": 7, "memo": "Hosting", "cents": 1250}
              reminder(invoice, "ada@example.com", "books@example.com")
              self.assertIsNone(reminder(invoice, "ben@example.com")["Cc"])
