# Every engine and API replica reports the same figures for the whole fleet, so rules take their maximum.
groups:
  - name: andon
    rules:
      - alert: AndonUnseen
        expr: absent(andon_replicas)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No engine or API reports on the fleet. They are down, or PostgreSQL is.
      - alert: AndonServiceDown
        expr: max by (service) (andon_replicas) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: 'No replica of {{ $labels.service }} shows a sign of life. Its work waits, and a run whose step needs it goes to a person.'
      - alert: AndonQueueSlow
        expr: max by (service) (andon_oldest_wait_seconds) > 600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'A step has waited over ten minutes for {{ $labels.service }}. Add replicas, or look at the budget.'
      - alert: AndonStepsCrashing
        expr: sum by (service) (increase(andon_steps_total{outcome="crashed"}[15m])) >= 3
        labels: { severity: warning }
        annotations:
          summary: 'Steps keep crashing in {{ $labels.service }}. Its log has the cause.'
      - alert: AndonWorkersDying
        expr: sum by (service) (increase(andon_steps_total{outcome="lost"}[15m])) >= 3
        labels: { severity: warning }
        annotations:
          summary: 'Replicas of {{ $labels.service }} keep dying or freezing in mid-step. Look at their memory.'
      - alert: AndonRunFailed
        expr: max(andon_runs{status="failed"}) > max(min_over_time(andon_runs{status="failed"}[30m]))
        labels: { severity: warning }
        annotations:
          summary: A run failed through a fault of Andon's own. See `andon runs --status failed`.
      - alert: AndonEventsHeldBack
        expr: max(min_over_time(andon_events_unpublished[5m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Committed events are not reaching NATS. None is lost, and subscribers are behind.
      - alert: AndonDayBudgetNearlySpent
        expr: max(andon_day_spend_usd) / min(andon_day_budget_usd) > 0.9
        labels: { severity: warning }
        annotations:
          summary: Over 90% of limits.dayCostUsd is spent.
      - alert: AndonCacheOverBound
        expr: andon_cache_bytes{kind="used"} > ignoring (kind) andon_cache_bytes{kind="bound"}
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: 'What is in use on {{ $labels.instance }} does not fit in cache.maxMb.'
