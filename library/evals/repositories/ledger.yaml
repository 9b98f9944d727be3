files:
  README.md: |
    # Ledger

    Invoicing for a hosted service. The web layer calls these modules with values from customers' requests, and nightly jobs
    call them on a host that other teams' jobs share. Money is in whole cents.

    `python3 -m unittest` runs the tests. It needs no packages.
  andon.yaml: |
    setup: []
    verify: [python3 -m unittest]
  .gitignore: |
    __pycache__/
  ledger/__init__.py: |
    """Invoices, payments and credit."""
  ledger/db.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE customers (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        credit INTEGER NOT NULL DEFAULT 0 CHECK (credit >= 0)
    );
    CREATE TABLE invoices (
        id INTEGER PRIMARY KEY,
        customer_id INTEGER NOT NULL REFERENCES customers,
        memo TEXT NOT NULL,
        cents INTEGER NOT NULL,
        refunded INTEGER NOT NULL DEFAULT 0
    );
    """


    def connect(path=":memory:"):
        db = sqlite3.connect(path)
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA foreign_keys = ON")
        db.executescript(SCHEMA)
        return db


    def add_customer(db, name, credit=0):
        with db:
            return db.execute("INSERT INTO customers (name, credit) VALUES (?, ?)", (name, credit)).lastrowid


    def add_invoice(db, customer_id, memo, cents):
        with db:
            query = "INSERT INTO invoices (customer_id, memo, cents) VALUES (?, ?, ?)"
            return db.execute(query, (customer_id, memo, cents)).lastrowid


    def credit_of(db, customer_id):
        return db.execute("SELECT credit FROM customers WHERE id = ?", (customer_id,)).fetchone()["credit"]
  ledger/money.py: |
    def format_cents(cents):
        return f"{cents // 100}.{cents % 100:02d}"
  ledger/dates.py: |
    def add_months(day, months):
        """The date of a subscription's renewal, some months after `day`."""
        year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
        return day.replace(year=year, month=month + 1)
  tests/__init__.py: |
    """Run with python3 -m unittest."""
  tests/test_ledger.py: |
    import unittest
    from datetime import date

    from ledger.dates import add_months
    from ledger.db import add_customer, connect, credit_of
    from ledger.money import format_cents


    class LedgerTest(unittest.TestCase):
        def test_keeps_credit(self):
            db = connect()
            self.assertEqual(credit_of(db, add_customer(db, "Ada", 500)), 500)

        def test_formats_cents(self):
            self.assertEqual(format_cents(1205), "12.05")

        def test_renews_across_a_year(self):
            self.assertEqual(add_months(date(2023, 11, 15), 3), date(2024, 2, 15))
