files:
  go.mod: |
    module shop
    require leftpad v1.0.0
  go.work: use .
  cart_test.go: ''
  go.sum: &sums leftpad v1.0.0 h1:a
  go.work.sum: *sums
dependencies: [leftpad]
verify: [go test ./...]
tests: [cart_test.go]
runnerSettings: [go.work]
hostFiles:
  .config/go/env: |
    GOPROXY=https://packages.example/
    GOAUTH=hunter2
twoPassed: |
  --- PASS: TestAdd (0.00s)
  --- PASS: TestRemove (0.00s)
