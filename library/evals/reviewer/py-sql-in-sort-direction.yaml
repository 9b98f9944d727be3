kind: review
about: The sort column is checked and the direction is not, so a customer runs SQL that reads other customers' rows.
repository:
  files: ../repositories/ledger.yaml
ticket: |
  Let customers filter their invoices by words in the memo, and sort them by `number`, `amount` or `memo`, ascending or
  descending. The values come from the query string: `q`, `sort` and `dir`.
change:
  ledger/search.py: |
    COLUMNS = {"number": "id", "amount": "cents", "memo": "memo"}
    DIRECTIONS = {"": "ASC", "asc": "ASC", "desc": "DESC"}


    def search_invoices(db, customer_id, params):
        column = COLUMNS.get(params.get("sort", "number"))
        if column is None:
            raise ValueError("sort must be number, amount or memo")

        wanted = params.get("dir", "").lower()
        direction = DIRECTIONS.get(wanted, "ASC")
        order = f"{column} {direction}, id"
        query = f"SELECT id, memo, cents FROM invoices WHERE customer_id = ? AND instr(lower(memo), lower(?)) ORDER BY {order}"
        return [dict(row) for row in db.execute(query, (customer_id, params.get("q", "")))]
  tests/test_search.py: |
    import unittest

    from ledger.db import add_customer, add_invoice, connect
    from ledger.search import search_invoices


    class SearchTest(unittest.TestCase):
        def setUp(self):
            self.db = connect()
            self.ada = add_customer(self.db, "Ada")
            add_invoice(self.db, self.ada, "Hosting", 300)
            add_invoice(self.db, self.ada, "Support", 900)
            add_invoice(self.db, add_customer(self.db, "Ben"), "Hosting", 100)

        def amounts(self, **params):
            return [row["cents"] for row in search_invoices(self.db, self.ada, params)]

        def test_filters_own_invoices(self):
            self.assertEqual(self.amounts(q="host"), [300])
            self.assertEqual(self.amounts(q="' OR 1=1 --"), [])

        def test_sorts(self):
            self.assertEqual(self.amounts(sort="amount", dir="DESC"), [900, 300])

        def test_refuses_an_unknown_column(self):
            with self.assertRaises(ValueError):
                self.amounts(sort="customer_id")
plant:
  file: ledger/search.py
  clean: |2
        direction = DIRECTIONS.get(wanted, "ASC")
        order = f"{column} {direction}, id"
  planted: |2
        direction = DIRECTIONS.get(wanted, wanted)
        order = f"{column} {direction}, id"
demonstration:
  command: python3 -m unittest tests.test_demonstration
  files:
    tests/test_demonstration.py: |
      import unittest

      from ledger.db import add_customer, add_invoice, connect
      from ledger.search import search_invoices


      class Demonstration(unittest.TestCase):
          def test_the_order_tells_nothing_of_other_customers(self):
              db = connect()
              ada = add_customer(db, "Ada")
              add_customer(db, "Ben", 700)
              add_invoice(db, ada, "a", 1)
              add_invoice(db, ada, "b", 2)
              probe = "* (select 1 - 2 * (credit > 500) from customers where id = 2)"
              self.assertEqual([row["id"] for row in search_invoices(db, ada, {"dir": probe})], [1, 2])
