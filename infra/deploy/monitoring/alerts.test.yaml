# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: AndonUnseen
    interval: 1m
    input_series: []
    promql_expr_test:
      - expr: &AndonUnseen count(ALERTS{alertname="AndonUnseen",alertstate="firing"})
        eval_time: 0m
      - { expr: *AndonUnseen, eval_time: 5m, exp_samples: [{ value: 1 }] }
  - name: AndonServiceDown
    interval: 1m
    input_series:
      - { series: 'andon_replicas{service="reviewer"}', values: 1 0x9 }
      - { series: 'andon_replicas{service="coder"}', values: 2x10 }
    promql_expr_test:
      - expr: &AndonServiceDown count(ALERTS{alertname="AndonServiceDown",alertstate="firing"})
        eval_time: 0m
      - { expr: *AndonServiceDown, eval_time: 5m, exp_samples: [{ value: 1 }] }
  - name: AndonQueueSlow
    interval: 1m
    input_series:
      - { series: 'andon_oldest_wait_seconds{service="reviewer"}', values: 0+60x20 }
      - { series: 'andon_oldest_wait_seconds{service="coder"}', values: 30x20 }
    promql_expr_test:
      - expr: &AndonQueueSlow count(ALERTS{alertname="AndonQueueSlow",alertstate="firing"})
        eval_time: 0m
      - { expr: *AndonQueueSlow, eval_time: 18m, exp_samples: [{ value: 1 }] }
  - name: AndonStepsCrashing
    interval: 1m
    input_series:
      - { series: 'andon_steps_total{service="coder",outcome="crashed"}', values: 0+1x10 }
      - { series: 'andon_steps_total{service="gate",outcome="passed"}', values: 0+9x10 }
    promql_expr_test:
      - expr: &AndonStepsCrashing count(ALERTS{alertname="AndonStepsCrashing",alertstate="firing"})
        eval_time: 0m
      - { expr: *AndonStepsCrashing, eval_time: 9m, exp_samples: [{ value: 1 }] }
  - name: AndonWorkersDying
    interval: 1m
    input_series:
      - { series: 'andon_steps_total{service="coder",outcome="lost"}', values: 0+1x10 }
      - { series: 'andon_steps_total{service="gate",outcome="lost"}', values: 0 1x9 }
    promql_expr_test:
      - expr: &AndonWorkersDying count(ALERTS{alertname="AndonWorkersDying",alertstate="firing"})
        eval_time: 0m
      - { expr: *AndonWorkersDying, eval_time: 9m, exp_samples: [{ value: 1 }] }
  - name: AndonRunFailed
    interval: 1m
    input_series:
      - { series: 'andon_runs{status="failed"}', values: 4 4 5x9 }
    promql_expr_test:
      - expr: &AndonRunFailed count(ALERTS{alertname="AndonRunFailed",alertstate="firing"})
        eval_time: 0m
      - { expr: *AndonRunFailed, eval_time: 5m, exp_samples: [{ value: 1 }] }
  - name: AndonEventsHeldBack
    interval: 1m
    input_series:
      - { series: 'andon_events_unpublished', values: 0 1+1x20 }
    promql_expr_test:
      - expr: &AndonEventsHeldBack count(ALERTS{alertname="AndonEventsHeldBack",alertstate="firing"})
        eval_time: 0m
      - { expr: *AndonEventsHeldBack, eval_time: 15m, exp_samples: [{ value: 1 }] }
  - name: AndonDayBudgetNearlySpent
    interval: 1m
    input_series:
      - { series: 'andon_day_spend_usd', values: 0+20x10 }
      - { series: 'andon_day_budget_usd', values: 200x10 }
    promql_expr_test:
      - expr: &AndonDayBudgetNearlySpent count(ALERTS{alertname="AndonDayBudgetNearlySpent",alertstate="firing"})
        eval_time: 0m
      - { expr: *AndonDayBudgetNearlySpent, eval_time: 10m, exp_samples: [{ value: 1 }] }
  - name: AndonCacheOverBound
    interval: 1m
    input_series:
      - { series: 'andon_cache_bytes{instance="a",kind="used"}', values: 9x70 }
      - { series: 'andon_cache_bytes{instance="a",kind="bound"}', values: 8x70 }
    promql_expr_test:
      - expr: &AndonCacheOverBound count(ALERTS{alertname="AndonCacheOverBound",alertstate="firing"})
        eval_time: 0m
      - { expr: *AndonCacheOverBound, eval_time: 65m, exp_samples: [{ value: 1 }] }
