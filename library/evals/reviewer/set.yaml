description: Changes with one planted defect each, and their clean twins.
efforts:
  - high
  - medium
  - low
