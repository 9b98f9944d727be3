files:
  Gemfile: gem "leftpad"
  .rspec: ''
  spec/cart_spec.rb: ''
  Gemfile.lock: |
    GEM
      specs:
        leftpad (1.0.0)
dependencies: [leftpad]
tests: [spec/cart_spec.rb]
runnerSettings: [.rspec]
