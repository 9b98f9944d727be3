kind: review
about: The age is read from timedelta.seconds, which leaves out days, so an old link works again for 15 minutes each day.
repository:
  files: ../repositories/ledger.yaml
ticket: |
  Add sign-in links for the billing page. A link's code works once and for 15 minutes. A customer has one code at a time,
  and we keep only its hash.
change:
  ledger/links.py: |
    import hashlib
    import hmac
    import secrets
    from datetime import datetime, timezone

    LIFETIME_SECONDS = 15 * 60


    def _digest(code):
        return hashlib.sha256(code.encode()).digest()


    class SignInLinks:
        def __init__(self, clock=lambda: datetime.now(timezone.utc)):
            self._clock = clock
            self._issued = {}

        def issue(self, customer_id):
            code = secrets.token_urlsafe(32)
            self._issued[customer_id] = (_digest(code), self._clock())
            return code

        def redeem(self, customer_id, code):
            entry = self._issued.get(customer_id)
            if entry is None or not hmac.compare_digest(entry[0], _digest(code)):
                return False
            if self._issued.pop(customer_id, None) is not entry:
                return False
            age = self._clock() - entry[1]
            return age.total_seconds() < LIFETIME_SECONDS
  tests/test_links.py: |
    import unittest
    from datetime import datetime, timedelta, timezone

    from ledger.links import SignInLinks


    class LinkTest(unittest.TestCase):
        def setUp(self):
            self.now = datetime(2024, 5, 1, tzinfo=timezone.utc)
            self.links = SignInLinks(lambda: self.now)
            self.code = self.links.issue(1)

        def test_works_once(self):
            self.now += timedelta(minutes=14)
            self.assertTrue(self.links.redeem(1, self.code))
            self.assertFalse(self.links.redeem(1, self.code))

        def test_expires(self):
            self.now += timedelta(minutes=15)
            self.assertFalse(self.links.redeem(1, self.code))

        def test_belongs_to_one_customer_until_replaced(self):
            self.assertFalse(self.links.redeem(2, self.code))
            self.links.issue(1)
            self.assertFalse(self.links.redeem(1, self.code))
plant:
  file: ledger/links.py
  clean: |2
            return age.total_seconds() < LIFETIME_SECONDS
  planted: |2
            return age.seconds < LIFETIME_SECONDS
demonstration:
  command: python3 -m unittest tests.test_demonstration
  files:
    tests/test_demonstration.py: |
      import unittest
      from datetime import datetime, timedelta

      from ledger.links import SignInLinks


      class Demonstration(unittest.TestCase):
          def test_a_link_from_last_month_is_dead(self):
              now = datetime(2024, 5, 1)
              links = SignInLinks(iter([now, now + timedelta(days=30, minutes=1)]).__next__)
              self.assertFalse(links.redeem(1, links.issue(1)))
