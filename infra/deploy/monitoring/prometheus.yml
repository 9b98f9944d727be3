global:
  scrape_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: andon
    # Compose answers a service's name with the address of each replica.
    dns_sd_configs:
      - names: [engine, api, intake, scorer, signer, triage, planner, coder, verifier, reviewer, gate, delivery]
        type: A
        port: 9464
