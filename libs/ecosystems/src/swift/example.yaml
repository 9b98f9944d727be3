files:
  Package.swift: '.testTarget(name: "CartTests")'
  Shop.xctestplan: ''
runnerSettings: [Shop.xctestplan]
